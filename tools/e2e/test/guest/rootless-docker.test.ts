import { commonWorkflowTests } from "../suites/common-workflow.ts";

commonWorkflowTests({ name: "rootless", provider: "docker", workers: 0, rootless: true });
