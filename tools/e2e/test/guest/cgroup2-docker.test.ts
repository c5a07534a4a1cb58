import { mainJob } from "../suites/main-job.ts";

// Only a guest's kernel has IPVS, so this cluster uses it.
mainJob({
  name: "ipvs",
  provider: "docker",
  workers: 0,
  config: { networking: { kubeProxyMode: "ipvs" } },
});
