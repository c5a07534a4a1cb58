import { mainJob } from "../suites/main-job.ts";

mainJob({ name: "rootless", provider: "podman", workers: 0, rootless: true });
