import { type Api, DEFAULT_NAMESPACE } from "../measure/api.ts";
import { clusterOf } from "../measure/cluster.ts";
import { untilUsable } from "../measure/pods.ts";
import { stopwatch, until } from "../measure/time.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const PODS = `${DEFAULT_NAMESPACE}/pods`;
const [SIMULATED, REAL] = ["a simulated pod runs", "a real pod runs"];

export const simulatedRestart: Scenario = {
  name: "simulated-restart",
  description: "after `start cluster` with 100 simulated nodes, a new simulated pod against a new real one",
  comparisons: [{ subject: SIMULATED, baseline: REAL, unit: "s", target: target("ratio", "<=", 1) }],
  async run({ runs, attempt }) {
    const cluster = clusterOf("kindred");
    await cluster.create("--ready");
    await cluster.cli(["scale", "simulated-nodes", "--replicas", "100"]);
    for (const run of runs) {
      await attempt([SIMULATED, REAL], async (note) => {
        await cluster.cli(["stop", "cluster"]);
        const elapsed = stopwatch();
        await cluster.cli(["start", "cluster"]);
        const api = cluster.api();
        await Promise.all([
          runSimulatedPod(api, `simulated-${run}`).then(() => note(SIMULATED, elapsed())),
          untilUsable(api, elapsed).then((seconds) => note(REAL, seconds)),
        ]);
      });
    }
  },
};

async function runSimulatedPod(api: Api, name: string): Promise<void> {
  const spec = {
    nodeSelector: { type: "kwok" },
    tolerations: [{ key: "kwok.x-k8s.io/node", operator: "Exists" }],
    containers: [{ name: "main", image: "none" }],
  };
  await until("the API to accept a pod", () => api.send("POST", PODS, { metadata: { name }, spec }));
  const runs = async (): Promise<boolean> =>
    (await api.get<{ status: { phase: string } }>(`${PODS}/${name}`)).status.phase === "Running";
  await until("the simulated pod to run", runs);
}
