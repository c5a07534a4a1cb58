// kindnet looks at the nodes only every ten seconds. These functions do early what its next look would
// do; it then finds its work done, or replaces it.
import type { Cancel } from "../../base/cancel.ts";
import { race } from "../../base/concurrency.ts";
import { ignoring } from "../../base/errors.ts";
import { addressAt, overlaps, parseCidr, type Range } from "../../base/ip.ts";
import { poll, sleep } from "../../base/wait.ts";
import { NODES_AT_ONCE, type Work } from "../../base/work.ts";
import type { KubernetesApi, Node } from "../../contract/cluster.ts";
import { POD_PATCHES } from "../../plan/kubeadm/pod-patches.ts";
import { findNode } from "../kubernetes/nodes.ts";
import type { NodeHandle } from "../node/handle.ts";
import { type PreparedNode, setting } from "../node/prepared.ts";
import writeCniConfigScript from "./scripts/write-cni-config.sh";

/** How long after the last join to go on waiting for pod CIDRs, which a user's patch may have turned off. */
const POD_CIDR_TIMEOUT_MS = 5000;
const POLL_MS = 100;

interface PodNetwork {
  readonly added: readonly NodeHandle[];
  /** Nodes that are on the pod network already. */
  readonly others: readonly NodeHandle[];
  readonly haveJoined: () => boolean;
}

interface PodRoutes {
  readonly node: Node;
  readonly podCidrs: readonly string[];
}

/** Gives new nodes their CNI config, and every node routes to the pods of the others. */
export async function connectPods(
  work: Work,
  api: KubernetesApi,
  { added, others, haveJoined }: PodNetwork,
): Promise<void> {
  const podCidrsOf = async (node: NodeHandle, signal: AbortSignal): Promise<readonly string[] | undefined> =>
    (await findNode(api, node, { signal }).catch(ignoring("API_ERROR", "API_UNREACHABLE")))?.spec?.podCIDRs;
  const routesOf = async (node: NodeHandle, { signal }: Work): Promise<PodRoutes> => {
    if (!added.includes(node)) return { node, podCidrs: (await podCidrsOf(node, signal)) ?? [] };
    const podCidrs = await poll(() => podCidrsOf(node, signal), { signal, intervalMs: POLL_MS });
    await writeCniConfig(node, podCidrs, { signal });
    return { node, podCidrs };
  };
  const connect = async (work: Work): Promise<void> => {
    const nodes = [...added, ...others];
    const routes = await work.map(nodes, routesOf);
    await work.map(nodes, (node, work) => addPodRoutes(node, routes, work), { limit: NODES_AT_ONCE });
  };
  const giveUp = async (signal: AbortSignal): Promise<void> => {
    await poll(() => Promise.resolve(haveJoined()), { signal, intervalMs: POLL_MS });
    await sleep(POD_CIDR_TIMEOUT_MS, { signal });
  };
  await race([(signal) => connect(work.until(signal)), giveUp], work);
}

function kindnetConfig(podCidrs: readonly string[]): object {
  const ipam = {
    type: "host-local",
    dataDir: "/run/cni-ipam-state",
    routes: podCidrs.map((cidr) => ({ dst: cidr.includes(":") ? "::/0" : "0.0.0.0/0" })),
    ranges: podCidrs.map((subnet) => [{ subnet }]),
  };
  return {
    cniVersion: "0.3.1",
    name: "kindnet",
    plugins: [
      { type: "ptp", ipMasq: false, ipam, mtu: "MTU" },
      { type: "portmap", capabilities: { portMappings: true } },
    ],
  };
}

/** The first node is given the first block of each pod subnet, unless a patch changes how they are cut. */
export function firstPodCidrs(node: PreparedNode): string[] | undefined {
  const ranges = (field: string): Range[] =>
    String(setting(node, "ClusterConfiguration", "networking", field))
      .split(",")
      .flatMap((cidr) => parseCidr(cidr) ?? []);
  const [pods, services] = [ranges("podSubnet"), ranges("serviceSubnet")];
  const patched =
    (setting(node, "InitConfiguration", "patches", "directory") ?? POD_PATCHES) !== POD_PATCHES ||
    /cidr|node-?ipam/i.test(JSON.stringify(setting(node, "ClusterConfiguration", "controllerManager") ?? {}));
  if (patched || pods.length === 0 || pods.some((range) => services.some((other) => overlaps(range, other))))
    return undefined;
  return pods.map((range) => `${addressAt(range, 0n)}/${range.family === 4 ? 24 : 64}`);
}

/** Returns at once. The config appears, and makes the node Ready, once kindnet is ready for pods. */
export function writeCniConfig(node: Node, podCidrs: readonly string[], options: Cancel): Promise<void> {
  return runScript(node, { mode: "when-safe", podCidrs }, options);
}

/** Lets pods start before kindnet. No pod of a user's may exist until `awaitKindnet` has resolved. */
export function writeCniConfigAtOnce(
  node: Node,
  podCidrs: readonly string[],
  options: Cancel,
): Promise<void> {
  return runScript(node, { mode: "at-once", podCidrs }, options);
}

/** If kindnet does not come up within a minute, this takes that config back, and the node is not Ready until it does. */
export function awaitKindnet(node: Node, podCidrs: readonly string[], options: Cancel): Promise<void> {
  return runScript(node, { mode: "confirm", podCidrs }, options);
}

async function runScript(
  node: Node,
  { mode, podCidrs }: { readonly mode: string; readonly podCidrs: readonly string[] },
  options: Cancel,
): Promise<void> {
  const programs = podCidrs.map((cidr) => (cidr.includes(":") ? "ip6tables" : "iptables"));
  const args = [mode, "/", JSON.stringify(kindnetConfig(podCidrs)), ...programs];
  await node.run({ argv: ["bash", "-c", writeCniConfigScript, "bash", ...args] }, options);
}

/** Gives a node a route to the pods of each other node. */
async function addPodRoutes(node: Node, all: readonly PodRoutes[], options: Cancel): Promise<void> {
  const commands = all
    .filter((other) => other.node.name !== node.name)
    .flatMap(({ node: { network }, podCidrs }) =>
      podCidrs.flatMap((cidr) => {
        const gateway = cidr.includes(":") ? network.ipv6 : network.ipv4;
        return gateway === undefined ? [] : `route replace ${cidr} via ${gateway}\n`;
      }),
    );
  if (commands.length > 0)
    await node.run({ argv: ["ip", "-force", "-batch", "-"], stdin: commands.join("") }, options);
}
