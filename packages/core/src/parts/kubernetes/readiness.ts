import type { KubernetesApi, Node } from "../../contract/cluster.ts";
import { hasCode, ignoring, KindredError, messageOf } from "../../base/errors.ts";
import type { Cancel } from "../../contract/provider/index.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import { formatSeconds, poll, withDeadline } from "../../base/steps/wait.ts";
import { dnsAnswers } from "./dns-probe.ts";

export const DEFAULT_READY_TIMEOUT_MS = 300_000;
const POLL_MS = 150;
const PROBES_AT_ONCE = 8;

/** Resolves with what it still waits for, or with `undefined` once it is met. */
export type Condition = (signal: AbortSignal) => Promise<string | undefined>;

export interface WaitOptions extends Cancel {
  readonly timeoutMs: number;
  readonly progress?: (status: string) => void;
}

/** Meets each condition in turn. Rejects with `NOT_READY`, naming the one that was not met in time. */
export async function waitFor(conditions: readonly Condition[], options: WaitOptions): Promise<void> {
  let awaited = "the API server";
  const isMet = async (condition: Condition, signal: AbortSignal): Promise<boolean> => {
    const pending = await condition(signal).catch((error: unknown) => {
      if (!hasCode(error, "API_UNREACHABLE", "API_ERROR")) throw error;
      return `the API server (${messageOf(error).split("\n")[0] ?? ""})`;
    });
    if (pending === undefined) return true;
    if (pending !== awaited) options.progress?.(pending);
    awaited = pending;
    return false;
  };
  const expired = (): Error =>
    new KindredError(
      "NOT_READY",
      `timed out after ${formatSeconds(options.timeoutMs)} waiting for ${awaited}`,
      {
        remedy: "Allow longer, as in --ready=10m, or look for the cause with `kindred doctor` and the logs.",
      },
    );
  await withDeadline(
    async (signal) => {
      for (const condition of conditions)
        await poll(() => isMet(condition, signal), { signal, intervalMs: POLL_MS });
    },
    { ...options, expired },
  );
}

/** Every node Ready and on the pod network, the default ServiceAccount there, and DNS answering on every node. */
export function usable(api: KubernetesApi, nodes: readonly Node[]): Condition[] {
  return [
    ...nodes.map((node) => nodeReady(api, node)),
    defaultServiceAccount(api),
    dnsAnswering(api, nodes),
    podNetworkUp(api, nodes),
  ];
}

export function apiReady(api: KubernetesApi): Condition {
  return (signal) => api.request({ path: "/readyz" }, { signal }).then(() => undefined);
}

export const KINDNET_PATH = "/apis/apps/v1/namespaces/kube-system/daemonsets/kindnet";
export const NOT_READY_TAINT = "node.kubernetes.io/not-ready";

export interface NodeObject {
  readonly metadata: { readonly resourceVersion: string };
  readonly spec?: {
    readonly taints?: readonly { readonly key: string }[];
    readonly podCIDRs?: readonly string[];
  };
  readonly status?: { readonly conditions?: readonly { type: string; status: string; message?: string }[] };
}

export function reportsReady({ status }: Pick<NodeObject, "status">): boolean {
  return status?.conditions?.find(({ type }) => type === "Ready")?.status === "True";
}

export function nodeReady(api: KubernetesApi, { name }: { readonly name: string }): Condition {
  return async (signal) => {
    const node = await read<NodeObject>(api, `/api/v1/nodes/${name}`, signal);
    if (!node) return `node ${name} to register`;
    const tainted = node.spec?.taints?.some(({ key }) => key === NOT_READY_TAINT);
    return reportsReady(node) && !tainted ? undefined : `node ${name} to be Ready`;
  };
}

function defaultServiceAccount(api: KubernetesApi): Condition {
  return async (signal) => {
    const account = await read(api, "/api/v1/namespaces/default/serviceaccounts/default", signal);
    return account ? undefined : "the default ServiceAccount";
  };
}

interface ServiceObject {
  readonly spec: { readonly clusterIP: string };
}

interface EndpointSliceList {
  readonly items: readonly { readonly endpoints?: readonly { conditions?: { ready?: boolean } }[] | null }[];
}

const DNS_ENDPOINTS =
  "/apis/discovery.k8s.io/v1/namespaces/kube-system/endpointslices?labelSelector=kubernetes.io/service-name%3Dkube-dns";

function dnsAnswering(api: KubernetesApi, nodes: readonly Node[]): Condition {
  let waiting = nodes;
  return async (signal) => {
    const dns = await read<ServiceObject>(api, "/api/v1/namespaces/kube-system/services/kube-dns", signal);
    // The user chose to skip CoreDNS.
    if (!dns) return undefined;
    const slices = await read<EndpointSliceList>(api, DNS_ENDPOINTS, signal);
    const endpoints = slices?.items.flatMap((slice) => slice.endpoints ?? []) ?? [];
    if (!endpoints.some(({ conditions }) => conditions?.ready)) return "a DNS pod to be Ready";

    const query = { server: dns.spec.clusterIP, about: dns.spec.clusterIP };
    const answers = await mapConcurrently(waiting, (node, signal) => dnsAnswers(node, query, { signal }), {
      signal,
      limit: PROBES_AT_ONCE,
    });
    waiting = waiting.filter((_, index) => !answers[index]);
    return waiting[0] && `DNS to answer on ${waiting[0].name}`;
  };
}

async function read<T = object>(
  api: KubernetesApi,
  path: string,
  signal: AbortSignal,
): Promise<T | undefined> {
  return (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as T | undefined;
}

const KINDNET_PODS = "/api/v1/namespaces/kube-system/pods?labelSelector=app%3Dkindnet";

interface PodList {
  readonly items: readonly (Pick<NodeObject, "status"> & { readonly spec: { readonly nodeName?: string } })[];
}

/** A node is Ready once it has a CNI config. Masquerading, policies and routes to other nodes come later. */
function podNetworkUp(api: KubernetesApi, nodes: readonly Node[]): Condition {
  return async (signal) => {
    // Nothing is known of a pod network that the user brought.
    if (!(await read(api, KINDNET_PATH, signal))) return undefined;
    const pods = (await read<PodList>(api, KINDNET_PODS, signal))?.items.filter(reportsReady) ?? [];
    const without = nodes.find(({ name }) => !pods.some(({ spec }) => spec.nodeName === name));
    if (without) return `kindnet to run on ${without.name}`;
    if (nodes.length === 1) return undefined;

    const limits = { signal, limit: PROBES_AT_ONCE };
    const objects = await mapConcurrently(
      nodes,
      ({ name }, signal) => read<NodeObject>(api, `/api/v1/nodes/${name}`, signal),
      limits,
    );
    const lacking = await mapConcurrently(
      nodes,
      async (node, signal) => {
        const { stdout } = await node.exec({ argv: ["sh", "-c", "ip -4 route; ip -6 route"] }, { signal });
        const routed = new Set(stdout.split("\n").map((route) => route.split(" ")[0]));
        const other = nodes.find(
          (other, index) =>
            other !== node && objects[index]?.spec?.podCIDRs?.some((cidr) => !routed.has(cidr)),
        );
        return other && `a route from ${node.name} to the pods of ${other.name}`;
      },
      limits,
    );
    return lacking.find(Boolean);
  };
}
