import type { Cancel } from "../../base/cancel.ts";
import { addressAt, rangeOf } from "../../base/ip.ts";
import type { Node } from "../../contract/cluster.ts";
import { API_PORT } from "../../contract/names.ts";
import type { Members } from "../cluster/members.ts";
import bridge from "./scripts/bridge-api-service.sh";

/**
 * After a boot, pods start alongside kube-proxy, and a connection to the API's Service that beats its rules
 * hangs for half a minute. For a short while, this leads such connections to the API server itself.
 */
export async function bridgeApiService(
  node: Node,
  { members, serviceSubnet }: { readonly members: Members; readonly serviceSubnet: string },
  options: Cancel,
): Promise<void> {
  const range = rangeOf(serviceSubnet.split(",")[0] ?? "");
  const { ipv4, ipv6 } = (members.balancer ?? members.controlPlane).network;
  const [program, host] = range.family === 4 ? ["iptables", ipv4] : ["ip6tables", ipv6 && `[${ipv6}]`];
  if (!host) return;
  const args = [program, addressAt(range, 1n), `${host}:${API_PORT}`];
  await node.run({ argv: ["bash", "-c", bridge, "bridge-api-service", ...args] }, options);
}

/** For a cluster without a record. */
export async function findServiceSubnet(controlPlane: Node, options: Cancel): Promise<string | undefined> {
  const { stdout } = await controlPlane.exec(
    { argv: ["cat", "/etc/kubernetes/manifests/kube-apiserver.yaml"] },
    options,
  );
  return /--service-cluster-ip-range=([\da-f.:]+\/\d+)/i.exec(stdout)?.[1];
}
