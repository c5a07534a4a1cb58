import { mainJob } from "../suites/main-job.ts";

mainJob({ name: "rootless", provider: "docker", workers: 0, rootless: true });
