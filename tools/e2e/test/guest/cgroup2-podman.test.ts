import { mainJob } from "../suites/main-job.ts";

mainJob({ name: "cgroup2", provider: "podman", workers: 0 });
