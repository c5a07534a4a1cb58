// For LAB_HOST=desktop and lima, with E2E_PROVIDER=docker or podman.
import { quickStartTest } from "../suites/quick-start.ts";

quickStartTest({ engine: process.env.E2E_PROVIDER ?? "docker", reachesContainers: false });
