import { networkInterfaces } from "node:os";
import type { Cancel } from "../../base/cancel.ts";
import { parseAddress } from "../../base/ip.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { NodeConfig } from "../../contract/config.ts";
import type { NodesEvent, Run } from "../../kernel/context/context.ts";
import { liesInMount } from "../../kernel/node/user-mounts.ts";
import nameHostScript from "./scripts/name-host.sh";

const SCRIPT = "/usr/local/lib/kindred/name-host.sh";
const UNITS = "/usr/local/lib/systemd/system";

/** Engines write /etc/hosts anew at each start, and some whenever another container joins the network. */
const FILES: readonly NodeFile[] = [
  { path: SCRIPT, content: nameHostScript },
  {
    path: `${UNITS}/kindred-host.service`,
    content: `[Unit]\nDescription=Name the host\nStartLimitIntervalSec=0\n[Service]\nExecStart=/bin/bash ${SCRIPT}\n`,
  },
  { path: `${UNITS}/kindred-host.path`, content: "[Path]\nPathChanged=/etc/hosts\n" },
  {
    path: `${UNITS}/multi-user.target.d/kindred-host.conf`,
    content: "[Unit]\nWants=kindred-host.service kindred-host.path\n",
  },
];

/** A hosts file that is the user's own is left as it is. */
export function hostNameFiles({ extraMounts }: NodeConfig): readonly NodeFile[] {
  return liesInMount("/etc/hosts", extraMounts) ? [] : FILES;
}

/** Has each node that holds those files look for the host now, and again whenever its hosts file changes. */
export async function nameHostInNodes(run: Run, { nodes, record }: NodesEvent): Promise<void> {
  if (!record) return;
  const engine = await run.provider.info(run);
  const family = record.config.cluster.networking.ipFamily === "ipv6" ? 6 : 4;
  // A rootless engine's gateway is inside its own network namespace.
  const given = engine.rootless && engine.capabilities.publishesLocally ? ownAddress(family) : undefined;
  const script = '[ -e "$0" ] && systemctl start --no-block kindred-host.path && exec bash "$0" "$@"';
  const argv = ["sh", "-c", script, SCRIPT, String(family), ...(given ? [given] : [])];
  await run.map(nodes, (node, run) => node.exec({ argv }, run), { limit: NODES_AT_ONCE });
}

/** The address that a running node has for the host, if it has one. */
export async function readHostAddress(node: Node, options: Cancel): Promise<string | undefined> {
  const address = (await node.exec({ argv: ["cat", "/run/kindred-host-address"] }, options)).stdout.trim();
  return parseAddress(address) && address;
}

function ownAddress(family: 4 | 6): string | undefined {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .find((each) => each.family === `IPv${family}` && !each.internal && !each.scopeid)?.address;
}
