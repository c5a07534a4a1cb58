import { commonWorkflowTests } from "../suites/common-workflow.ts";

// Only a guest's kernel has IPVS, so this cluster uses it.
commonWorkflowTests({
  name: "ipvs",
  provider: "docker",
  workers: 0,
  config: { networking: { kubeProxyMode: "ipvs" } },
});
