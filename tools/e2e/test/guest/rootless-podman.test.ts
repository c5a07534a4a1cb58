import { commonWorkflowTests } from "../suites/common-workflow.ts";

commonWorkflowTests({ name: "rootless", provider: "podman", workers: 0, rootless: true });
