import { runningClusterTests, restartTests, useEchoCluster } from "../suites/cluster-commands.ts";

const cluster = useEchoCluster({ provider: "podman" });
runningClusterTests(cluster);
restartTests(cluster);
