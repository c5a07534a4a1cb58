import type { Cancel } from "../../base/cancel.ts";
import { addressAt, rangeOf } from "../../base/ip.ts";
import type { Node } from "../../contract/cluster.ts";
import { API_PORT } from "../../contract/names.ts";
import type { Members } from "../../parts/cluster/members.ts";

const LIFETIME = "120s";

// The arguments are the iptables program, the Service's address and where it leads.
const BRIDGE = `rules() {
  "$2" --wait -t nat "$1" PREROUTING -d "$3" -p tcp --dport 443 -j DNAT --to-destination "$4"
  "$2" --wait -t nat "$1" POSTROUTING -p tcp -m conntrack --ctstate DNAT --ctorigdst "$3" -j MASQUERADE
}
rules -A "$@"
setsid --fork bash -c "$(declare -f rules)"'; sleep ${LIFETIME}; rules -D "$@"' bash "$@" </dev/null &>/dev/null`;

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
  await node.run({ argv: ["bash", "-c", BRIDGE, "bash", ...args] }, options);
}

/** For a cluster without a record. */
export async function findServiceSubnet(controlPlane: Node, options: Cancel): Promise<string | undefined> {
  const { stdout } = await controlPlane.exec(
    { argv: ["cat", "/etc/kubernetes/manifests/kube-apiserver.yaml"] },
    options,
  );
  return /--service-cluster-ip-range=([\da-f.:]+\/\d+)/i.exec(stdout)?.[1];
}
