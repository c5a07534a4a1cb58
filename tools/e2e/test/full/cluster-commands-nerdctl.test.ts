import { runningClusterTests, restartTests, useEchoCluster } from "../suites/cluster-commands.ts";

const cluster = useEchoCluster({ provider: "nerdctl" });
runningClusterTests(cluster);
restartTests(cluster);
