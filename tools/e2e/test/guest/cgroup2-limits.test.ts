import { limitTests, useLivingCluster } from "../suites/living.ts";

limitTests(useLivingCluster({ provider: "docker" }));
