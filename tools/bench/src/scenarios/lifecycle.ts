import { clusterOf } from "../measure/cluster.ts";
import { run } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

export const restart: Scenario = {
  name: "restart",
  description: "`stop cluster` and `start cluster` against `docker stop` and `docker start` on a kind node",
  comparisons: [
    { subject: "stop cluster", baseline: "docker stop", unit: "s", target: target("ratio", "<=", 0.5) },
    {
      subject: "start cluster, usable",
      baseline: "docker start, usable",
      unit: "s",
      target: target("ratio", "<=", 0.4),
    },
  ],
  async run({ runs, attempt }) {
    const [ours, theirs] = [clusterOf("kindred", { name: "ours" }), clusterOf("kind", { name: "theirs" })];
    const sides = [
      {
        cluster: ours,
        series: { start: "start cluster, usable", stop: "stop cluster" },
        power: (verb: string) => ours.cli([verb, "cluster"]),
      },
      {
        cluster: theirs,
        series: { start: "docker start, usable", stop: "docker stop" },
        power: (verb: string) => run(["docker", verb, theirs.controlPlane]),
      },
    ];
    // Each cluster serves every run, and is stopped while the other is measured.
    for (const { cluster, power } of sides) {
      await cluster.create();
      await power("stop");
    }
    for (const { cluster, series, power } of runs.flatMap(() => sides)) {
      await attempt([series.start, series.stop], async (note) => {
        note(series.start, (await cluster.boot(() => power("start"))).usable);
        note(series.stop, (await power("stop")).seconds);
      });
      // It is stopped already, unless the run failed.
      await run(["docker", "stop", cluster.controlPlane]);
    }
  },
};

export const restartControlPlanes: Scenario = {
  name: "restart-control-planes",
  description: "`start cluster` of three control planes and a worker, against their create",
  comparisons: [
    { subject: "start, usable", baseline: "create, usable", unit: "s", target: target("ratio", "<=", 0.5) },
  ],
  async run({ runs, attempt }) {
    for (const cluster of runs.map(() => clusterOf("kindred", { workers: 1 }))) {
      await attempt(["create, usable", "start, usable"], async (note) => {
        note("create, usable", (await cluster.create("--control-planes", "3")).usable);
        await cluster.cli(["stop", "cluster"]);
        note("start, usable", (await cluster.boot(() => cluster.cli(["start", "cluster"]))).usable);
      });
      await cluster.remove();
    }
  },
};

export const restore: Scenario = {
  name: "restore",
  description: "restore one node from a snapshot against kind's create",
  comparisons: [
    { subject: "restore, usable", baseline: "kind usable", unit: "s", target: target("ratio", "<=", 0.35) },
  ],
  async run({ runs, attempt }) {
    const cluster = clusterOf("kindred");
    await cluster.create("--ready");
    await cluster.cli(["create", "snapshot", "bench"]);
    await cluster.remove();
    const theirs = clusterOf("kind");
    const ways = [
      {
        cluster,
        series: "restore, usable",
        boot: () => cluster.boot(() => cluster.cli(["create", "cluster", "--from-snapshot", "bench"])),
      },
      { cluster: theirs, series: "kind usable", boot: () => theirs.create() },
    ];
    for (const { cluster, series, boot } of runs.flatMap(() => ways)) {
      await attempt([series], async (note) => note(series, (await boot()).usable));
      await cluster.remove();
    }
  },
};
