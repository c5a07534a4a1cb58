// The HAProxy container in front of several control planes.
import { isIPv6 } from "node:net";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { Config, Networking } from "../../contract/config.ts";
import { API_PORT } from "../../contract/names.ts";
import { planBalancerContainer } from "../../plan/containers.ts";
import type { Context, Run } from "../context/context.ts";
import { bootNode, inspectContainer, type NodeHandle } from "../node/handle.ts";
import { lastErrors } from "../node/services.ts";
import { createContainer, type Placement } from "./containers.ts";

const AWAIT_CONFIG = 'until grep -qs "server .*:" "$0"; do sleep 0.1; done; exec haproxy -W -db -f "$0"';

type Backend = Pick<Node, "name" | "network">;

/** Creates and starts the balancer. */
export async function provisionBalancer(
  run: Run,
  { config, controlPlanes }: { readonly config: Config; readonly controlPlanes: readonly Node[] },
  placement: Placement,
): Promise<NodeHandle> {
  const file = balancerConfig(controlPlanes, config.cluster.networking);
  // It waits for its configuration, since not every engine can copy into a container before it starts.
  const spec = { ...planBalancerContainer(config), argv: ["sh", "-c", AWAIT_CONFIG, file.path] };
  const balancer = await bootNode(run.provider, await createContainer(run, spec, placement), run);
  await balancer.writeFiles([file], run);
  return balancer;
}

export async function checkBalancerRuns(context: Context, balancer: Node): Promise<void> {
  if ((await inspectContainer(context.provider, balancer.name, context)).running) return;
  const log = lastErrors(await balancer.serialLog(context));
  throw new KindredError("BALANCER_FAILED", `the balancer "${balancer.name}" has stopped:\n${log}`, {
    remedy: "Check the engine's default limits for containers, and run `kindred doctor`.",
  });
}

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
