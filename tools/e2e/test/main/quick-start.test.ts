import { quickStartTest } from "../suites/quick-start.ts";

quickStartTest({ engine: "docker", reachesContainers: true });
