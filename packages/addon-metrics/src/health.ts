// Whether metrics-server runs, answers, and has measured every node.
import type { AddonContext, Check, KubernetesApi, Node } from "@kindred/core";
import { poll, within } from "@kindred/core/addon";
import { ignoring } from "@kindred/core/internal";
import { DEPLOYMENT_PATH, METRICS_PATH, PODS_PATH, SEE_LOG } from "./objects.ts";
import { KEY, type Settings } from "./settings.ts";

const POLL_MS = 250;
const RESTART_LIMIT_MS = 60_000;
/** The API server takes longer to give up on a server that it cannot reach. */
const REPLY_LIMIT_MS = 3000;
const REAL_NODES_PATH = "/api/v1/nodes?labelSelector=type!%3Dkwok";

interface Deployment {
  readonly metadata: { readonly generation: number };
  readonly spec: { readonly replicas: number };
  readonly status: Partial<
    Record<"observedGeneration" | "replicas" | "updatedReplicas" | "readyReplicas", number>
  >;
}

interface ContainerStatus {
  readonly restartCount: number;
  readonly state: { readonly waiting?: { readonly reason?: string; readonly message?: string } };
  readonly lastState: { readonly terminated?: { readonly exitCode: number; readonly message?: string } };
}

interface Pod {
  readonly status: {
    readonly conditions?: readonly { readonly reason?: string; readonly message?: string }[];
    readonly containerStatuses?: readonly (ContainerStatus & { readonly ready: boolean })[];
  };
}

interface NodeObject {
  readonly metadata: { readonly name: string };
  readonly status: { readonly addresses?: readonly { readonly address: string }[] };
}

interface Server {
  /** Why it is not up, if it is not. */
  readonly trouble: string | undefined;
  readonly restarts: number;
}

export async function readServer(api: KubernetesApi, signal: AbortSignal): Promise<Server> {
  const deployment = await readDeployment(api, signal);
  if (!deployment?.spec.replicas) return { trouble: "it was deleted or scaled to 0", restarts: 0 };
  const { observedGeneration, replicas, updatedReplicas, readyReplicas } = deployment.status;
  if (observedGeneration === deployment.metadata.generation && readyReplicas && updatedReplicas === replicas)
    return { trouble: undefined, restarts: 0 };

  const { items } = (await api.request({ path: PODS_PATH }, { signal })) as { items: Pod[] };
  const { status } = items.find(({ status }) => !status.containerStatuses?.[0]?.ready) ?? {};
  const [container] = status?.containerStatuses ?? [];
  const unschedulable = status?.conditions?.find(({ reason }) => reason === "Unschedulable");
  const trouble = (container && troubleOf(container)) ?? unschedulable?.message ?? "its pod is not ready";
  return { trouble, restarts: container?.restartCount ?? 0 };
}

export async function isServed(api: KubernetesApi, signal: AbortSignal): Promise<boolean> {
  return (await askServer(api, METRICS_PATH, signal)) !== undefined;
}

/** Discovery fails until the server is back, so a start waits for it. One that the user has stopped is left alone. */
export async function untilServedAgain({ cluster, signal, emit }: AddonContext<Settings>): Promise<void> {
  const api = await cluster.api({ signal });
  if (!(await readDeployment(api, signal))?.spec.replicas) return;
  const wait = (signal: AbortSignal): Promise<boolean> =>
    poll(() => isServed(api, signal), { signal, intervalMs: POLL_MS });
  if (await within(RESTART_LIMIT_MS, wait, { signal })) return;
  emit({ type: "warning", message: "metrics-server does not answer yet.", remedy: SEE_LOG });
}

export async function untilAllMeasured({ cluster, signal }: AddonContext<Settings>): Promise<void> {
  const [api, nodes] = await Promise.all([cluster.api({ signal }), cluster.internalNodes({ signal })]);
  await poll(async () => (await unmeasured(api, nodes, signal))?.length === 0, {
    signal,
    intervalMs: POLL_MS,
  });
}

export async function check({ cluster, signal }: AddonContext<Settings>): Promise<Check[]> {
  const [api, nodes] = await Promise.all([cluster.api({ signal }), cluster.internalNodes({ signal })]);
  const missing = await unmeasured(api, nodes, signal);
  if (!missing) {
    const { trouble = "the API server cannot reach it" } = await readServer(api, signal);
    return [
      { id: KEY, status: "failed", message: `metrics-server does not answer: ${trouble}`, remedy: SEE_LOG },
    ];
  }
  if (missing.length === 0) return [{ id: KEY, status: "ok", message: "metrics-server measures every node" }];
  const message = `metrics-server has no figures for ${missing.join(", ")}`;
  return [
    {
      id: KEY,
      status: "warning",
      message,
      remedy: `Allow a node that has just started a minute. ${SEE_LOG}`,
    },
  ];
}

/** The names of the running nodes that `kubectl top` would lack, or `undefined` if the server does not answer. */
async function unmeasured(
  api: KubernetesApi,
  nodes: readonly Node[],
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const [measured, objects] = (await Promise.all([
    askServer(api, `${METRICS_PATH}/nodes`, signal),
    api.request({ path: REAL_NODES_PATH }, { signal }).catch(ignoring("API_ERROR", "API_UNREACHABLE")),
  ])) as ({ items: NodeObject[] | null } | undefined)[];
  if (!measured || !objects) return undefined;
  // A patch may give a Node another name than its container has.
  const nodeNameOf = ({ name, network: { ipv4, ipv6 } }: Node): string =>
    objects.items?.find(({ status }) =>
      status.addresses?.some(({ address }) => [ipv4, ipv6].includes(address)),
    )?.metadata.name ?? name;
  return nodes
    .filter(({ running }) => running)
    .map(nodeNameOf)
    .filter((name) => !measured.items?.some(({ metadata }) => metadata.name === name));
}

function askServer(api: KubernetesApi, path: string, signal: AbortSignal): Promise<unknown> {
  const ask = (signal: AbortSignal): Promise<unknown> =>
    api.request({ path }, { signal }).catch(ignoring("NOT_FOUND", "API_ERROR", "API_UNREACHABLE"));
  return within(REPLY_LIMIT_MS, ask, { signal });
}

async function readDeployment(api: KubernetesApi, signal: AbortSignal): Promise<Deployment | undefined> {
  const found = await api.request({ path: DEPLOYMENT_PATH }, { signal }).catch(ignoring("NOT_FOUND"));
  return found as Deployment | undefined;
}

function troubleOf({ state: { waiting }, lastState: { terminated } }: ContainerStatus): string | undefined {
  if (!terminated) return waiting?.message ?? waiting?.reason;
  // It ends with a panic, whose first line gives the cause.
  const lines = terminated.message?.trim().split("\n") ?? [];
  const cause = lines.find((line) => /^(panic|Error):/.test(line)) ?? lines.at(-1) ?? "no output";
  return `it exited with status ${terminated.exitCode}: ${cause}`;
}
