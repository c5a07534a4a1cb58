import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import { mapConcurrently, race } from "../../base/concurrency.ts";
import { poll, sleep } from "../../base/wait.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import { findNode } from "../kubernetes/nodes.ts";
import type { NodeHandle } from "../node/handle.ts";
import { addPodRoutes, type PodRoutes, writeCniConfig } from "./kindnet.ts";

/** How long after the last join to go on waiting for pod CIDRs, which a user's patch may have turned off. */
const POD_CIDR_PATIENCE_MS = 5000;
const POLL_MS = 100;
const NODES_AT_ONCE = 8;

interface PodNetwork {
  readonly added: readonly NodeHandle[];
  /** Nodes that are on the pod network already. */
  readonly others: readonly NodeHandle[];
  readonly haveJoined: () => boolean;
}

/** Left to kindnet, a new node waits up to ten seconds for its CNI config, and for routes to its pods. */
export async function connectPods(
  api: KubernetesApi,
  { added, others, haveJoined }: PodNetwork,
  options: Cancel,
): Promise<void> {
  const podCidrsOf = async (node: NodeHandle, signal: AbortSignal): Promise<readonly string[] | undefined> =>
    (await findNode(api, node, { signal }).catch(ignoring("API_ERROR", "API_UNREACHABLE")))?.spec?.podCIDRs;
  const routesOf = async (node: NodeHandle, signal: AbortSignal): Promise<PodRoutes> => {
    if (!added.includes(node)) return { node, podCidrs: (await podCidrsOf(node, signal)) ?? [] };
    const podCidrs = await poll(() => podCidrsOf(node, signal), { signal, intervalMs: POLL_MS });
    await writeCniConfig(node, podCidrs, { signal });
    return { node, podCidrs };
  };
  const connect = async (signal: AbortSignal): Promise<void> => {
    const nodes = [...added, ...others];
    const routes = await mapConcurrently(nodes, routesOf, { signal });
    await mapConcurrently(nodes, (node, signal) => addPodRoutes(node, routes, { signal }), {
      signal,
      limit: NODES_AT_ONCE,
    });
  };
  const giveUp = async (signal: AbortSignal): Promise<void> => {
    await poll(() => Promise.resolve(haveJoined()), { signal, intervalMs: POLL_MS });
    await sleep(POD_CIDR_PATIENCE_MS, { signal });
  };
  await race([connect, giveUp], options);
}
