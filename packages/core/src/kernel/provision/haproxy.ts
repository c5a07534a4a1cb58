import { isIPv6 } from "node:net";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { Networking } from "../../contract/config.ts";
import { API_PORT } from "../../contract/names.ts";

type Backend = Pick<Node, "name" | "network">;

/** The balancer's configuration. It lies in the container's own filesystem, so restarts keep it. */
export function balancerConfig(
  controlPlanes: readonly Backend[],
  { ipFamily }: Pick<Networking, "ipFamily">,
): NodeFile {
  const servers = controlPlanes.map(({ name, network }) => {
    const address = ipFamily === "ipv6" ? network.ipv6 : network.ipv4;
    if (address === undefined) throw new KindredError("NO_ADDRESS", `node "${name}" has no address`);
    return `  server ${name} ${isIPv6(address) ? `[${address}]` : address}:${API_PORT}`;
  });
  const lines = [
    "global",
    "  log stdout format raw daemon notice",
    // HAProxy sizes itself by the open-file limit, which some engines make large enough to exhaust memory.
    "  fd-hard-limit 50000",
    "defaults",
    "  log global",
    "  mode tcp",
    // This also limits a health check's handshake, which is slow on a busy machine.
    "  timeout connect 2s",
    // Watches and port-forwards may be silent for long.
    "  timeout client 4h",
    "  timeout server 4h",
    "  timeout check 5s",
    "  retries 5",
    "  option redispatch 1",
    "frontend api",
    ipFamily === "ipv4" ? `  bind :${API_PORT}` : `  bind :::${API_PORT} v4v6`,
    "  default_backend control-planes",
    "backend control-planes",
    // Not /readyz: that fails on every server at once whenever etcd changes its members.
    "  option httpchk GET /healthz?exclude=etcd",
    "  default-server check check-ssl verify none inter 2s fastinter 500ms downinter 250ms rise 1 fall 3 on-marked-down shutdown-sessions",
    ...servers,
  ];
  return { path: "/usr/local/etc/haproxy/haproxy.cfg", content: `${lines.join("\n")}\n` };
}

/** Points a running balancer at another set of control planes, without dropping connections. */
export async function reconfigureBalancer(
  balancer: Node,
  input: { readonly controlPlanes: readonly Backend[]; readonly networking: Networking },
  options: Cancel,
): Promise<void> {
  await balancer.writeFiles([balancerConfig(input.controlPlanes, input.networking)], options);
  await balancer.run({ argv: ["sh", "-c", "kill -USR2 1"] }, options);
}
