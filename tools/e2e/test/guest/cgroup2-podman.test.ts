import { commonWorkflowTests } from "../suites/common-workflow.ts";

commonWorkflowTests({ name: "cgroup2", provider: "podman", workers: 0 });
