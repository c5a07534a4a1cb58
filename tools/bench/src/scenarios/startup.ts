import { clusterOf } from "../measure/cluster.ts";
import { run } from "../measure/programs.ts";
import { type QuickCommand, timeCommands } from "../measure/quick-commands.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const LABEL = "io.x-k8s.kind.cluster";
const CLUSTER = "listed";

const COMMANDS: readonly QuickCommand[] = [
  { series: "node -e 0", argv: ["node", "-e", "0"], prints: "" },
  { series: "kindred version", argv: ["kindred", "version"], prints: "kindred" },
  { series: "kind version", argv: ["kind", "version"], prints: "kind" },
  {
    series: "docker ps",
    argv: ["docker", "ps", "--all", "--filter", `label=${LABEL}`, "--format", `{{.Label "${LABEL}"}}`],
    prints: CLUSTER,
  },
  { series: "kindred get clusters", argv: ["kindred", "get", "clusters"], prints: CLUSTER },
  { series: "kind get clusters", argv: ["kind", "get", "clusters"], prints: CLUSTER },
];

export const startup: Scenario = {
  name: "startup",
  description: "`version` and `get clusters` against a bare `node -e 0` and the engine's own listing",
  runs: 20,
  comparisons: [
    { subject: "kindred version", baseline: "node -e 0", unit: "ms", target: target("ratio", "<=", 2) },
    {
      subject: "kindred get clusters",
      baseline: "node -e 0",
      allowance: "docker ps",
      unit: "ms",
      target: target("ratio", "<=", 6),
    },
    { subject: "kindred version", baseline: "kind version", unit: "ms" },
    {
      subject: "kindred get clusters",
      baseline: "kind get clusters",
      unit: "ms",
      target: target("ratio", "<=", 2.5),
    },
  ],
  async run(session) {
    // A stopped cluster gives them something to list, and takes no CPU.
    const cluster = clusterOf("kindred", { name: CLUSTER });
    await cluster.create();
    await run(["docker", "kill", cluster.controlPlane]);
    await timeCommands(COMMANDS, session);
  },
};
