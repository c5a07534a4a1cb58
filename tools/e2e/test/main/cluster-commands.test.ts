import { runningClusterTests, useEchoCluster } from "../suites/cluster-commands.ts";

runningClusterTests(useEchoCluster({ provider: "docker" }));
