import { type Api, DEFAULT_NAMESPACE } from "../measure/api.ts";
import { type Cluster, clusterOf } from "../measure/cluster.ts";
import { withPeakMemory } from "../measure/memory.ts";
import { submitPod, untilLogged } from "../measure/pods.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const CONFIG_MAPS = `${DEFAULT_NAMESPACE}/configmaps`;
const WRITERS = 20;
const [OURS, RETURNS, THEIRS] = ["rewind, usable", "rewind, returns", "kind delete and create, usable"];

export const rewind: Scenario = {
  name: "rewind",
  description: "a clean cluster after 5 pods and a CRD: a rewind against kind's delete and create",
  comparisons: [
    { subject: OURS, baseline: THEIRS, unit: "s", target: target("ratio", "<=", 0.1) },
    { subject: RETURNS, unit: "s" },
  ],
  // One side after the other, so that neither cluster runs beside the other's measurement.
  async run({ runs, attempt }) {
    const ours = await withCheckpoint();
    for (const series of runs.map(() => [OURS, RETURNS])) {
      await attempt(series, async (note) => {
        await leaveAsATestWould(ours.api());
        const { usable, returns } = await ours.boot(() => ours.cli(["rewind", "cluster"]));
        note(OURS, usable);
        note(RETURNS, returns);
      });
    }
    await ours.remove();

    const theirs = clusterOf("kind");
    await theirs.create();
    for (const series of runs.map(() => [THEIRS])) {
      await attempt(series, async (note) => {
        await leaveAsATestWould(theirs.api());
        const { seconds } = await theirs.cli(["delete", "cluster"]);
        note(THEIRS, seconds + (await theirs.create()).usable);
      });
    }
  },
};

export const rewindMany: Scenario = {
  name: "rewind-many",
  description: "rewind 5,000 ConfigMaps of 1 kB against 500, deleting them and putting them back",
  comparisons: ["delete", "put back"].flatMap((work) => [
    { subject: `${work} 5000`, baseline: `${work} 500`, unit: "s", target: target("ratio", "<=", 10) },
    { subject: `${work} 5000, peak`, unit: "MB", target: target("max", "<", 150) },
  ]),
  async run({ runs, attempt }) {
    const cluster = await withCheckpoint();
    for (const count of [500, 5000]) {
      await addConfigMaps(cluster.api(), count);
      await cluster.cli(["create", "checkpoint", String(count)]);
      const ways = [
        { series: `delete ${count}`, to: "empty", expected: 0 },
        { series: `put back ${count}`, to: String(count), expected: count },
      ];
      for (const { series, to, expected } of runs.flatMap(() => ways)) {
        await attempt([series, `${series}, peak`], async (note) => {
          const { seconds, peak } = await withPeakMemory((options) =>
            cluster.cli(["rewind", "cluster", "--to", to], options),
          );
          const found = await countConfigMaps(cluster.api());
          if (found !== expected) throw new Error(`there are ${found} ConfigMaps, not ${expected}`);
          note(series, seconds);
          note(`${series}, peak`, peak);
        });
      }
      await cluster.cli(["rewind", "cluster", "--to", "empty"]);
    }
  },
};

async function withCheckpoint(): Promise<Cluster> {
  const cluster = clusterOf("kindred");
  await cluster.create("--ready");
  await cluster.cli(["create", "checkpoint", "empty"]);
  return cluster;
}

async function leaveAsATestWould(api: Api): Promise<void> {
  const schema = { openAPIV3Schema: { type: "object" } };
  const spec = {
    group: "bench.test",
    scope: "Namespaced",
    names: { plural: "widgets", kind: "Widget" },
    versions: [{ name: "v1", served: true, storage: true, schema }],
  };
  await api.send("POST", DEFINITIONS, { metadata: { name: "widgets.bench.test" }, spec });
  const names = ["a", "b", "c", "d", "e"];
  for (const name of names) await submitPod(api, name, "echo started; sleep 1d");
  for (const name of names) await untilLogged(api, name, "started");
}

async function addConfigMaps(api: Api, count: number): Promise<void> {
  let next = 0;
  const write = async (): Promise<void> => {
    while (next < count) {
      const metadata = { name: `c${next++}`, labels: { bench: "" } };
      await api.send("POST", CONFIG_MAPS, { metadata, data: { text: "x".repeat(1000) } });
    }
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
}

/** From the watch cache, which a rewind promises to be up to date. */
async function countConfigMaps(api: Api): Promise<number> {
  return (await api.get<{ items: unknown[] }>(`${CONFIG_MAPS}?labelSelector=bench&resourceVersion=0`)).items
    .length;
}
