import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { Step } from "../../base/steps/runner.ts";
import { formatSeconds, poll, withDeadline } from "../../base/wait.ts";
import { NODES_AT_ONCE, type Work } from "../../base/work.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { ReadyOptions } from "../../contract/operations.ts";
import type { NodeHandle } from "../node/handle.ts";
import { dnsAnswers } from "./dns-probe.ts";
import { findNode, hasTaint, NOT_READY_TAINT, reportsReady } from "./nodes.ts";
import { getObject, listObjects } from "./objects.ts";
import { podNetworkLacks } from "./pod-network.ts";

const DEFAULT_READY_TIMEOUT_MS = 300_000;
const POLL_MS = 150;
const DEFAULT_ACCOUNT = { resource: "serviceaccounts", namespace: "default", name: "default" } as const;
const DNS = { resource: "services", namespace: "kube-system", name: "kube-dns" } as const;
const DNS_SLICES = {
  resource: "endpointslices",
  namespace: "kube-system",
  labelSelector: "kubernetes.io/service-name=kube-dns",
} as const;

/** Resolves with what it still waits for, or with `undefined` once it is met. */
export interface Condition {
  (signal: AbortSignal): Promise<string | undefined>;
  /** What it waits for, if the condition does its own waiting and so cannot tell meanwhile. */
  readonly awaits?: string;
}

export interface WaitOptions extends Cancel {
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

export function readyStep(options: ReadyOptions, conditions: () => readonly Condition[]): Step {
  return {
    id: "ready",
    title: "Waiting for nodes, DNS and the default ServiceAccount",
    skip: (options.ready ?? false) === false,
    run: (context) => waitFor(conditions(), { ...context, timeoutMs: readyTimeout(options) }),
  };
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
      for (const condition of conditions) {
        if (condition.awaits !== undefined) options.progress?.((awaited = condition.awaits));
        await poll(() => isMet(condition, signal), { signal, intervalMs: POLL_MS });
      }
    },
    { ...options, expired },
  );
}

/** Every node Ready and on the pod network, the default ServiceAccount there, and DNS answering on every node. */
export function usable(api: KubernetesApi, nodes: readonly NodeHandle[]): Condition[] {
  return [
    ...nodes.map((node) => nodeReady(api, node)),
    async (signal) =>
      (await getObject(api, DEFAULT_ACCOUNT, { signal })) ? undefined : "the default ServiceAccount",
    dnsAnswering(api, nodes),
    (signal) => podNetworkLacks(api, nodes, signal),
  ];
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

export const DNS_SERVICE = "/api/v1/namespaces/kube-system/services/kube-dns";

export function dnsAnswering(api: KubernetesApi, nodes: readonly NodeHandle[]): Condition {
  let waiting = nodes;
  return async (signal) => {
    const dns = await getObject(api, DNS, { signal });
    // The user chose to skip CoreDNS.
    if (!dns) return undefined;
    const slices = await listObjects(api, DNS_SLICES, { signal });
    const endpoints = slices.flatMap((slice) => slice.endpoints ?? []);
    if (!endpoints.some(({ conditions }) => conditions?.ready)) return "a DNS pod to be Ready";

    const query = { server: dns.spec.clusterIP, about: dns.spec.clusterIP };
    const answers = await mapConcurrently(waiting, (node, signal) => dnsAnswers(node, query, { signal }), {
      signal,
      limit: NODES_AT_ONCE,
    });
    waiting = waiting.filter((_, index) => !answers[index]);
    return waiting[0] && `DNS to answer on ${waiting[0].name}`;
  };
}
