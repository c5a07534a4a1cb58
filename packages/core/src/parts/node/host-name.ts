import { networkInterfaces } from "node:os";
import type { Cancel } from "../../base/cancel.ts";
import { parseAddress } from "../../base/ip.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { Networking, NodeConfig } from "../../contract/config.ts";
import { HOST_NAME } from "../../contract/names.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { liesInMount } from "./user-mounts.ts";

const SCRIPT = "/usr/local/lib/kindred/name-host.sh";
const UNITS = "/usr/local/lib/systemd/system";

// An engine in a virtual machine, or a rootless one, may have a name of its own for the host. Otherwise the
// host is the address given, or else the gateway. The arguments are kept for later boots.
const NAME_HOST = `settings=/usr/local/lib/kindred/host-settings found=/run/kindred-host-address
exec 9>$found.lock && flock 9
if (($#)) && [[ $* != "$(cat $settings 2>/dev/null)" ]]; then echo "$*" >$settings; rm -f $found; fi
read -r family given 2>/dev/null <$settings || exit 0
if [[ ! -s $found ]]; then
  address=$(for name in host.containers.internal host.docker.internal host.lima.internal; do
    timeout 1 getent "ahostsv$family" $name 2>/dev/null 9>&- &
  done | awk '$1 !~ /^(127\\.|::)/ { print $1; exit }')
  [[ $address ]] || address=\${given:-$(ip "-$family" route show default | awk '{ print $3; exit }')}
  echo -n "$address" >$found
fi
address=$(<$found)
[[ $address ]] || exit 0
if ! grep -qxF "$address ${HOST_NAME}" /etc/hosts; then
  # The engine mounts this file, so it can be rewritten but not replaced.
  if grep -qF " ${HOST_NAME}" /etc/hosts; then rest=$(grep -vF " ${HOST_NAME}" /etc/hosts) && echo "$rest" >/etc/hosts; fi
  echo "$address ${HOST_NAME}" >>/etc/hosts
fi
echo "$address"
`;

/** Engines write /etc/hosts anew at each start, and some whenever another container joins the network. */
const FILES: readonly NodeFile[] = [
  { path: SCRIPT, content: NAME_HOST },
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

/** Names the host in a node that has those files, and resolves with the host's address if it found one. */
export async function nameHost(
  node: Node,
  { networking, engine }: { readonly networking: Networking; readonly engine: EngineInfo },
  options: Cancel,
): Promise<string | undefined> {
  const family = networking.ipFamily === "ipv6" ? 6 : 4;
  // A rootless engine's gateway is inside its own network namespace.
  const given = engine.rootless && engine.capabilities.publishesLocally ? ownAddress(family) : undefined;
  const run = '[ -e "$0" ] && systemctl start --no-block kindred-host.path && exec bash "$0" "$@"';
  const argv = ["sh", "-c", run, SCRIPT, String(family), ...(given ? [given] : [])];
  const address = (await node.exec({ argv }, options)).stdout.trim();
  return parseAddress(address) && address;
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
