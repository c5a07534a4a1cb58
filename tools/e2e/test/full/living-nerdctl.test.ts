import { everydayTests, restartTests, useLivingCluster } from "../suites/living.ts";

const cluster = useLivingCluster({ provider: "nerdctl" });
everydayTests(cluster);
restartTests(cluster);
