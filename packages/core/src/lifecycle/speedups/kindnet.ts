import ipaddr from "ipaddr.js";
import type { KubernetesApi, Node } from "../../contract/cluster.ts";
import { ignoring } from "../../base/errors.ts";
import { POD_PATCHES } from "../../plan/kubeadm/pod-patches.ts";
import { addressAt, overlaps, type Range, rangeOf } from "../../plan/subnets.ts";
import type { Cancel } from "../../contract/provider/index.ts";
import { poll } from "../../base/steps/wait.ts";
import { setting } from "../../parts/node/kubeadm-settings.ts";
import type { PreparedNode } from "../provision/node.ts";

// kindnet looks at the nodes only every ten seconds. These functions do early what its next look would
// do; it then finds its work done, or replaces it.

const CONFIG = "/etc/cni/net.d/10-kindnet.conflist";
const WRITE_WITH_MTU =
  'mkdir -p "${0%/*}" && sed "s/\\"MTU\\"/$(cat /sys/class/net/eth0/mtu)/" >"$0.kindred" && mv "$0.kindred" "$0"';

export interface PodRoutes {
  readonly node: Node;
  readonly podCidrs: readonly string[];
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

/** Waits for the node to be given its pod CIDRs, and writes its CNI config, which makes it Ready. */
export async function configureCni(api: KubernetesApi, node: Node, options: Cancel): Promise<PodRoutes> {
  const read = async (): Promise<string[] | undefined> => {
    const object = await api
      .request({ path: `/api/v1/nodes/${node.name}` }, options)
      .catch(ignoring("NOT_FOUND", "API_ERROR", "API_UNREACHABLE"));
    return (object as { spec?: { podCIDRs?: string[] } } | undefined)?.spec?.podCIDRs;
  };
  return writeCniConfig(node, await poll(read, { ...options, intervalMs: 100 }), options);
}

/** The first node is given the first block of each pod subnet, unless a patch changes how they are cut. */
export function firstPodCidrs(node: PreparedNode): string[] | undefined {
  const ranges = (field: string): Range[] =>
    String(setting(node, "ClusterConfiguration", "networking", field))
      .split(",")
      .filter((cidr) => ipaddr.isValidCIDR(cidr))
      .map(rangeOf);
  const [pods, services] = [ranges("podSubnet"), ranges("serviceSubnet")];
  const patched =
    (setting(node, "InitConfiguration", "patches", "directory") ?? POD_PATCHES) !== POD_PATCHES ||
    /cidr|node-?ipam/i.test(JSON.stringify(setting(node, "ClusterConfiguration", "controllerManager") ?? {}));
  if (patched || pods.length === 0 || pods.some((range) => services.some((other) => overlaps(range, other))))
    return undefined;
  return pods.map((range) => `${addressAt(range, 0n)}/${range.family === 4 ? 24 : 64}`);
}

export async function writeCniConfig(
  node: Node,
  podCidrs: readonly string[],
  options: Cancel,
): Promise<PodRoutes> {
  await node.run(
    { argv: ["sh", "-c", WRITE_WITH_MTU, CONFIG], stdin: JSON.stringify(kindnetConfig(podCidrs)) },
    options,
  );
  return { node, podCidrs };
}

/** Gives a node a route to the pods of each other node. */
export async function addPodRoutes(node: Node, all: readonly PodRoutes[], options: Cancel): Promise<void> {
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
