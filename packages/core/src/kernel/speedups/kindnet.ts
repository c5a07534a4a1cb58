import type { Cancel } from "../../base/cancel.ts";
import { addressAt, overlaps, parseCidr, type Range } from "../../base/ip.ts";
import type { Node } from "../../contract/cluster.ts";
import { setting } from "../node/kubeadm-settings.ts";
import type { PreparedNode } from "../node/prepared.ts";
import { POD_PATCHES } from "../../plan/kubeadm/pod-patches.ts";
import writeCniConfigScript from "./scripts/write-cni-config.sh";

// kindnet looks at the nodes only every ten seconds. These functions do early what its next look would
// do; it then finds its work done, or replaces it.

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
export async function writeCniConfig(
  node: Node,
  podCidrs: readonly string[],
  options: Cancel,
): Promise<void> {
  const programs = podCidrs.map((cidr) => (cidr.includes(":") ? "ip6tables" : "iptables"));
  const args = ["/", JSON.stringify(kindnetConfig(podCidrs)), ...programs];
  await node.run({ argv: ["bash", "-c", writeCniConfigScript, "bash", ...args] }, options);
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
