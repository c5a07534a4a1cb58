import { clusterOf } from "../measure/cluster.ts";
import { run } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const SIZE = "an empty cluster's snapshot";

export const snapshotSize: Scenario = {
  name: "snapshot-size",
  description: "the size of a snapshot of one new node",
  runs: 1,
  comparisons: [{ subject: SIZE, unit: "MB", target: target("max", "<", 50) }],
  async run({ runs, attempt }) {
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      await attempt([SIZE], async (note) => {
        await cluster.create("--ready");
        await cluster.cli(["create", "snapshot", "bench"]);
        const { stdout } = await run(["kindred", "get", "snapshots", "--output", "json"]);
        note(SIZE, (JSON.parse(stdout) as [{ sizeBytes: number }])[0].sizeBytes / 1e6);
      });
      await run(["kindred", "delete", "snapshot", "bench"]);
      await cluster.remove();
    }
  },
};
