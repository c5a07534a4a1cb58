import { updatesContainers } from "../suites/update.ts";

updatesContainers("docker");
