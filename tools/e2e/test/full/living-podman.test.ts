import { everydayTests, restartTests, useLivingCluster } from "../suites/living.ts";

const cluster = useLivingCluster({ provider: "podman" });
everydayTests(cluster);
restartTests(cluster);
