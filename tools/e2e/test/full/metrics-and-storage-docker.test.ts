import { metricsAndStorage } from "../suites/metrics-and-storage.ts";

metricsAndStorage("docker");
