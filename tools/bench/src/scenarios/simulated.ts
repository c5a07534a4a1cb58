import type { Api } from "../measure/api.ts";
import { exposeBackend, GREETING, startBackend } from "../measure/backend.ts";
import { clusterOf, type Cluster } from "../measure/cluster.ts";
import { logOf, submitPod, untilLogged } from "../measure/pods.ts";
import { fromLab, run } from "../measure/programs.ts";
import { stopwatch, until } from "../measure/time.ts";
import { seriesOf, target, type Comparison } from "../results/verdict.ts";
import { GROWTH_TOLERANCE, type Note, type Scenario } from "../scenario.ts";

const PODS_PER_NODE = 5;
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const LOST = "a real pod's failed requests";

const WITNESS = `
while sleep 1; do
  if timeout 10 wget -qO- http://backend/ | grep -q ${GREETING}; then echo reached; else echo lost; fi
done`;

const linear = (figure: string, unit: string, better: "more" | "less"): Comparison => ({
  subject: `${figure} at 1000`,
  baseline: `${figure} at 100`,
  unit,
  target:
    better === "more" ? target("ratio", ">=", 1 / GROWTH_TOLERANCE) : target("ratio", "<=", GROWTH_TOLERANCE),
});

const comparisons: readonly Comparison[] = [
  { subject: "nodes Ready at 100", unit: "per s", target: target("median", ">=", 50) },
  { subject: "nodes Ready at 1000", unit: "per s", target: target("median", ">=", 50) },
  linear("nodes Ready", "per s", "more"),
  linear("pods Ready", "per s", "more"),
  linear("memory per node", "MB", "less"),
  { subject: "memory at 1000", baseline: "memory at 100", unit: "MB" },
  { subject: LOST, unit: "times", target: target("max", "<=", 0) },
];

export const simulated: Scenario = {
  name: "simulated",
  description: `grow to 100 and then 1,000 simulated nodes, with ${PODS_PER_NODE} pods each, beside a real pod`,
  comparisons,
  async run({ runs, attempt }) {
    // A new cluster is quicker than deleting 5,000 pods, and its memory has no past.
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      await attempt(comparisons.flatMap(seriesOf), (note) => grow(cluster, note));
      await cluster.remove();
    }
  },
};

/** Rates are of what each step adds. Memory per node is the growth since before the first, pods included. */
async function grow(cluster: Cluster, note: Note): Promise<void> {
  await cluster.create("--ready");
  const api = cluster.api();
  await startBackend(api);
  await exposeBackend(api, "backend", "ClusterIP");
  await submitPod(api, "witness", WITNESS);
  // The first use installs the kwok controller, which is no part of a rate.
  await scaleNodes(cluster, api, 1);
  await scaleNodes(cluster, api, 0);
  await api.send("POST", DEPLOYMENTS, emptyDeployment());
  await untilLogged(api, "witness", "reached");
  const idleMemory = await memoryOf(cluster.controlPlane);
  const earlier = (await witnessed(api)).length;

  let before = 0;
  for (const size of [100, 1000]) {
    const added = size - before;
    note(`nodes Ready at ${size}`, added / (await scaleNodes(cluster, api, size)));
    note(`pods Ready at ${size}`, (added * PODS_PER_NODE) / (await scalePods(api, size * PODS_PER_NODE)));
    const memory = await memoryOf(cluster.controlPlane);
    note(`memory at ${size}`, memory);
    note(`memory per node at ${size}`, (memory - idleMemory) / size);
    before = size;
  }

  // One more request, at full size, also shows that the witness is still at work.
  const soFar = (await witnessed(api)).length;
  await until("the real pod's next request", async () => (await witnessed(api)).length > soFar);
  note(LOST, (await witnessed(api)).slice(earlier).filter((outcome) => outcome === "lost").length);
}

async function witnessed(api: Api): Promise<string[]> {
  return (await logOf(api, "witness")).match(/^(reached|lost)$/gm) ?? [];
}

/** Seconds from starting the command until a listing has shown that many nodes Ready. */
async function scaleNodes(cluster: Cluster, api: Api, replicas: number): Promise<number> {
  const elapsed = stopwatch();
  await cluster.cli(["scale", "simulated-nodes", "--replicas", String(replicas)]);
  await until(`${replicas} Ready nodes`, async () => {
    const { items } = await api.get<{
      items: { status: { conditions?: { type: string; status: string }[] } }[];
    }>("/api/v1/nodes?labelSelector=type%3Dkwok");
    const conditions = items.flatMap(({ status }) => status.conditions ?? []);
    return conditions.filter(({ type, status }) => type === "Ready" && status === "True").length === replicas;
  });
  return elapsed();
}

/** Seconds until every replica is available. */
async function scalePods(api: Api, replicas: number): Promise<number> {
  const path = `${DEPLOYMENTS}/simulated`;
  const elapsed = stopwatch();
  await api.send("PATCH", path, { spec: { replicas } });
  const allAvailable = async (): Promise<true> => {
    const { availableReplicas = 0 } = (await api.get<{ status: { availableReplicas?: number } }>(path))
      .status;
    if (availableReplicas !== replicas) throw new Error(`there are ${availableReplicas}`);
    return true;
  };
  await until(`${replicas} available pods`, allAvailable, { everyMs: 200, limitSeconds: 600 });
  return elapsed();
}

function emptyDeployment(): object {
  const labels = { app: "simulated" };
  const spec = {
    nodeSelector: { type: "kwok" },
    tolerations: [{ key: "kwok.x-k8s.io/node", operator: "Exists", effect: "NoSchedule" }],
    containers: [{ name: "main", image: fromLab("LAB_BUSYBOX_IMAGE") }],
  };
  return {
    metadata: { name: "simulated" },
    spec: { replicas: 0, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

/** The anonymous memory of all that runs in the node, in MB. The page cache would only add noise. */
async function memoryOf(node: string): Promise<number> {
  const { stdout } = await run(["docker", "exec", node, "cat", "/sys/fs/cgroup/memory/memory.stat"]);
  return Number(/^total_rss (\d+)$/m.exec(stdout)?.[1]) / 1e6;
}
