// Waiting until a cluster can be used, and the conditions that make it so.
import { randomUUID } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring, KindredError, messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { bytesOf, rangeOf } from "../../base/ip.ts";
import { formatSeconds, poll, withDeadline } from "../../base/wait.ts";
import { NODES_AT_ONCE, type Work } from "../../base/work.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { ReadyOptions } from "../../contract/operations.ts";
import type { NodeHandle } from "../node/handle.ts";
import { findNode, hasTaint, NOT_READY_TAINT, reportsReady } from "./nodes.ts";
import { getObject, listObjects, pathOf } from "./objects.ts";

const DEFAULT_READY_TIMEOUT_MS = 300_000;
const POLL_MS = 150;
const DEFAULT_ACCOUNT = { resource: "serviceaccounts", namespace: "default", name: "default" } as const;
const DNS = { resource: "services", namespace: "kube-system", name: "kube-dns" } as const;
const DNS_SLICES = {
  resource: "endpointslices",
  namespace: "kube-system",
  labelSelector: "kubernetes.io/service-name=kube-dns",
} as const;
const KINDNET = { resource: "daemonsets", namespace: "kube-system", name: "kindnet" } as const;
const KINDNET_PODS = { resource: "pods", namespace: "kube-system", labelSelector: "app=kindnet" } as const;

// Node images have no DNS client, but their bash can send a datagram. The reply's header is enough.
const DNS_EXCHANGE =
  'exec 3<>"/dev/udp/$1/53" && base64 -d | dd iflag=fullblock bs=512 count=1 status=none >&3 && timeout 0.5 od -An -tu1 -N12 <&3';
const PTR = 12;
const INTERNET = 1;

/** Resolves with what it still waits for, or with `undefined` once it is met. */
export interface Condition {
  (signal: AbortSignal): Promise<string | undefined>;
  /** What it waits for, if the condition does its own waiting and so cannot tell meanwhile. */
  readonly awaits?: string;
}

interface WaitOptions extends Cancel {
  readonly timeoutMs: number;
  readonly progress?: (status: string) => void;
}

export function readyTimeout({ ready }: ReadyOptions): number {
  return typeof ready === "number" ? ready : DEFAULT_READY_TIMEOUT_MS;
}

/** The step behind `--ready`. Without that option it does nothing. */
export async function waitUntilReady(
  work: Work,
  options: ReadyOptions,
  conditions: readonly Condition[],
): Promise<void> {
  if ((options.ready ?? false) === false) return;
  await work.step("Waiting for nodes, DNS and the default ServiceAccount", ({ signal, progress }) =>
    waitFor(conditions, { signal, progress, timeoutMs: readyTimeout(options) }),
  );
}

/** The same for an API-only cluster, whatever that option says. */
export function waitForControllers(
  work: Work,
  options: ReadyOptions,
  conditions: readonly Condition[],
): Promise<void> {
  return work.step("Waiting for the controllers", ({ signal, progress }) =>
    waitFor(conditions, { signal, progress, timeoutMs: readyTimeout(options) }),
  );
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
  const expired = (): Error => {
    const message = `timed out after ${formatSeconds(options.timeoutMs)} waiting for ${awaited}`;
    const remedy =
      "Allow longer, as in --ready=10m, or look for the cause with `kindred doctor` and the logs.";
    return new KindredError("NOT_READY", message, { remedy });
  };
  await withDeadline(
    async (signal) => {
      for (const condition of conditions) {
        if (condition.awaits !== undefined) options.progress?.((awaited = condition.awaits));
        await poll(() => isMet(condition, signal), { signal, intervalMs: POLL_MS });
      }
    },
    { signal: options.signal, timeoutMs: options.timeoutMs, expired },
  );
}

/** Every node Ready and on the pod network, the default ServiceAccount there, and DNS answering on every node. */
export function usable(api: KubernetesApi, nodes: readonly NodeHandle[]): Condition[] {
  return [
    ...nodes.map((node) => nodeReady(api, node)),
    defaultAccount(api),
    dnsAnswering(api, nodes),
    (signal) => podNetworkLacks(api, nodes, signal),
  ];
}

/** What makes an API-only cluster usable. */
export function controllersWork(api: KubernetesApi): Condition[] {
  return [garbageCollected(api), defaultAccount(api)];
}

function defaultAccount(api: KubernetesApi): Condition {
  return async (signal) =>
    (await getObject(api, DEFAULT_ACCOUNT, { signal })) ? undefined : "the default ServiceAccount";
}

/** The garbage collector is the last controller to start. It is given an object whose owner never existed. */
function garbageCollected(api: KubernetesApi): Condition {
  const uid = randomUUID();
  const [place, name] = [{ resource: "configmaps", namespace: "kube-system" } as const, `kindred-${uid}`];
  const type = { apiVersion: "v1", kind: "ConfigMap" };
  const body = { ...type, metadata: { name, ownerReferences: [{ ...type, name: `${name}-owner`, uid }] } };
  let isWritten = false;
  return async (signal) => {
    if (!isWritten)
      await api
        .request({ method: "POST", path: pathOf(place), body }, { signal })
        .catch(ignoring("CONFLICT"));
    isWritten = true;
    return (await getObject(api, { ...place, name }, { signal })) && "the garbage collector";
  };
}

export function apiReady(api: KubernetesApi): Condition {
  return (signal) => api.request({ path: "/readyz" }, { signal }).then(() => undefined);
}

export function nodeReady(api: KubernetesApi, node: NodeHandle): Condition {
  return async (signal) => {
    const object = await findNode(api, node, { signal });
    if (!object) return `node ${node.name} to register`;
    return reportsReady(object) && !hasTaint(object, NOT_READY_TAINT)
      ? undefined
      : `node ${node.name} to be Ready`;
  };
}

export function dnsAnswering(api: KubernetesApi, nodes: readonly NodeHandle[]): Condition {
  let waiting = nodes;
  return async (signal) => {
    const dns = await getObject(api, DNS, { signal });
    // The user chose to skip CoreDNS.
    if (!dns) return undefined;
    const slices = await listObjects(api, DNS_SLICES, { signal });
    const endpoints = slices.flatMap((slice) => slice.endpoints ?? []);
    if (!endpoints.some(({ conditions }) => conditions?.ready)) return "a DNS pod to be Ready";

    const { clusterIP } = dns.spec;
    const answers = await mapConcurrently(
      waiting,
      (node, signal) => dnsAnswers(node, clusterIP, { signal }),
      {
        signal,
        limit: NODES_AT_ONCE,
      },
    );
    waiting = waiting.filter((_, index) => !answers[index]);
    return waiting[0] && `DNS to answer on ${waiting[0].name}`;
  };
}

/** A reverse lookup, since that needs no knowledge of the cluster's domain. */
export function reverseQuery(address: string): Buffer {
  const bytes = bytesOf(rangeOf(address));
  const labels =
    bytes.length === 4
      ? [...[...bytes].reverse().map(String), "in-addr", "arpa"]
      : [...bytes.toString("hex").split("").reverse(), "ip6", "arpa"];
  const header = [0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0];
  const name = labels.flatMap((label) => [label.length, ...Buffer.from(label)]);
  return Buffer.from([...header, ...name, 0, 0, PTR, 0, INTERNET]);
}

/** Whether the DNS Service, asked from this node, knows the name of its own address. */
async function dnsAnswers(node: NodeHandle, server: string, options: Cancel): Promise<boolean> {
  const stdin = reverseQuery(server).toString("base64");
  const { stdout } = await node.exec({ argv: ["bash", "-c", DNS_EXCHANGE, "bash", server], stdin }, options);
  const header = Buffer.from(stdout.trim().split(/\s+/).map(Number));
  const succeeded = header.length === 12 && (header.readUInt8(3) & 0xf) === 0;
  return succeeded && header.readUInt16BE(6) > 0;
}

export async function runsKindnet(api: KubernetesApi, options: Cancel): Promise<boolean> {
  return (await getObject(api, KINDNET, options)) !== undefined;
}

/**
 * What the pod network still lacks, if anything. A node is Ready once it has a CNI config, but masquerading,
 * policies and routes to other nodes come later.
 */
async function podNetworkLacks(
  api: KubernetesApi,
  nodes: readonly NodeHandle[],
  signal: AbortSignal,
): Promise<string | undefined> {
  // Nothing is known of a pod network that the user brought.
  if (!(await runsKindnet(api, { signal }))) return undefined;
  const limits = { signal, limit: NODES_AT_ONCE };
  const objects = await mapConcurrently(nodes, (node, signal) => findNode(api, node, { signal }), limits);
  const pods = (await listObjects(api, KINDNET_PODS, { signal })).filter(reportsReady);
  const without = nodes.find(
    (_, index) => !pods.some(({ spec }) => spec.nodeName === objects[index]?.metadata.name),
  );
  if (without) return `kindnet to run on ${without.name}`;
  if (nodes.length === 1) return undefined;

  const missingRoute = async (node: NodeHandle, signal: AbortSignal): Promise<string | undefined> => {
    const { stdout } = await node.exec({ argv: ["sh", "-c", "ip -4 route; ip -6 route"] }, { signal });
    const routed = new Set(stdout.split("\n").map((route) => route.split(" ")[0]));
    const other = nodes.find(
      (other, index) => other !== node && objects[index]?.spec?.podCIDRs?.some((cidr) => !routed.has(cidr)),
    );
    return other && `a route from ${node.name} to the pods of ${other.name}`;
  };
  return (await mapConcurrently(nodes, missingRoute, limits)).find(Boolean);
}
