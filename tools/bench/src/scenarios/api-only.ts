import { randomUUID } from "node:crypto";
import { type Api, DEFAULT_NAMESPACE } from "../measure/api.ts";
import { clusterOf, flushDisk } from "../measure/cluster.ts";
import { fromLab } from "../measure/programs.ts";
import { stopwatch, until } from "../measure/time.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

export const createApiOnly: Scenario = {
  name: "create-api-only",
  description: "create a control plane alone, until its controllers work, against kind's one node",
  comparisons: [
    { subject: "kindred collects", baseline: "kind usable", unit: "s", target: target("ratio", "<=", 0.25) },
  ],
  async run({ runs, attempt }) {
    for (const [ours, kinds] of runs.map(() => [clusterOf("kindred"), clusterOf("kind")] as const)) {
      await attempt(["kindred collects"], async (note) => {
        await flushDisk();
        const elapsed = stopwatch();
        await ours.cli(["create", "cluster", "--api-only", "--image", fromLab("LAB_NODE_IMAGE")]);
        await untilCollected(ours.api());
        note("kindred collects", elapsed());
      });
      await ours.remove();
      await attempt(["kind usable"], async (note) => note("kind usable", (await kinds.create()).usable));
      await kinds.remove();
    }
  },
};

/** Makes an object whose owner does not exist, and waits until the garbage collector has deleted it. */
async function untilCollected(api: Api): Promise<void> {
  const path = `${DEFAULT_NAMESPACE}/configmaps`;
  const owner = { apiVersion: "v1", kind: "ConfigMap", name: "absent", uid: randomUUID() };
  await api.send("POST", path, { metadata: { name: "orphan", ownerReferences: [owner] } });
  const isGone = async (): Promise<boolean> =>
    (await api.get<{ items: unknown[] }>(`${path}?fieldSelector=metadata.name%3Dorphan`)).items.length === 0;
  await until("the garbage collector", isGone, { everyMs: 20 });
}
