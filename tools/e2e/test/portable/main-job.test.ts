import { mainJob } from "../suites/main-job.ts";

// Where the engine runs in a virtual machine, that machine often has no IPv6.
mainJob({ name: "job", dualStack: process.platform === "linux" });
