import { everydayTests, useLivingCluster } from "../suites/living.ts";

everydayTests(useLivingCluster({ provider: "docker" }));
