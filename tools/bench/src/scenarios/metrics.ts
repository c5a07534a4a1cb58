import { clusterOf } from "../measure/cluster.ts";
import { peakMemory } from "../measure/memory.ts";
import { run } from "../measure/programs.ts";
import type { Scenario } from "../scenario.ts";

const MEMORY = "metrics-server's peak memory";
const CREATES = [
  { flags: [], subject: "returns with --metrics", baseline: "returns without" },
  { flags: ["--ready"], subject: "ready with --metrics", baseline: "ready without" },
];

export const metrics: Scenario = {
  name: "metrics",
  description: "what --metrics adds to a create, with and without --ready, and the memory that it takes",
  comparisons: [
    ...CREATES.map(({ subject, baseline }) => ({ subject, baseline, unit: "s" })),
    { subject: MEMORY, unit: "MB" },
  ],
  async run({ runs, attempt }) {
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      for (const { flags, subject, baseline } of CREATES) {
        // Only with --ready has the server measured anything yet.
        const hasMeasured = flags.includes("--ready");
        await attempt(hasMeasured ? [subject, MEMORY] : [subject], async (note) => {
          note(subject, (await cluster.create("--metrics", ...flags)).returns);
          if (hasMeasured) note(MEMORY, await serverMemory());
        });
        await cluster.remove();
        await attempt([baseline], async (note) => note(baseline, (await cluster.create(...flags)).returns));
        await cluster.remove();
      }
    }
  },
};

async function serverMemory(): Promise<number> {
  const { stdout } = await run(["pgrep", "--exact", "metrics-server"]);
  return peakMemory(Number(stdout)) ?? NaN;
}
