import { limitTests, useEchoCluster } from "../suites/cluster-commands.ts";

limitTests(useEchoCluster({ provider: "docker" }));
