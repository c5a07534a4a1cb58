import { commonWorkflowTests } from "../suites/common-workflow.ts";

// Where the engine runs in a virtual machine, that machine often has no IPv6.
commonWorkflowTests({ name: "job", dualStack: process.platform === "linux" });
