// A router is an idle container on a cluster's network, whose kernel passes packets on by a ruleset.
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { ContainerSpec, ContainerSummary, Provider } from "../../contract/provider/index.ts";

/** All that the kernel of a router is told. */
export interface Ruleset {
  /** For nft. */
  readonly table: string;
  /** For `APPLY`: `route FAMILY NODE MARK` or `address FAMILY ADDRESS`. */
  readonly steps: readonly string[];
}

export interface Chain {
  readonly name: string;
  readonly hook?: string;
  readonly rules: readonly string[];
}

// Packets leave by the interface they came in on. A redirect would send the client past the container.
const NO_REDIRECTS: Chain = {
  name: "quiet",
  hook: "type filter hook output priority 0",
  rules: ["icmp type redirect drop", "icmpv6 type nd-redirect drop"],
};

/** A table that replaces the rules in one transaction, and keeps what the maps have learnt. */
export function rulesetTable(chains: readonly Chain[], maps: readonly string[] = []): string {
  const body = [NO_REDIRECTS, ...chains].flatMap(({ name, hook, rules }) => [
    `chain ${name} {`,
    ...[...(hook === undefined ? [] : [`${hook};`]), ...rules].map((rule) => `  ${rule}`),
    "}",
  ]);
  const lines = [...maps, ...body].map((line) => `  ${line}\n`).join("");
  return `add table inet kindred\nflush table inet kindred\ntable inet kindred {\n${lines}}\n`;
}

const LOCK = "mkdir -p /etc/kindred && cd /etc/kindred && exec 9<. && flock 9";

// Routes are only ever added, since established connections may still use those of former nodes.
const APPLY = `
while read -r step family address mark; do
  ip=(ip "-\${family#ipv}")
  if [[ $step == route ]]; then
    if [[ $("\${ip[@]}" rule show pref 0) ]]; then
      # Marks must count before the rule that delivers the container's own address to itself.
      "\${ip[@]}" rule add pref 100 table local
      "\${ip[@]}" rule delete pref 0
    fi
    # In IPVS mode a node holds the Service's address too, and ignores ARP requests from it. These come from another.
    [[ $family == ipv6 ]] || ip address replace 169.254.0.1 peer "$address" scope link dev eth0
    "\${ip[@]}" route replace default via "$address" table "$mark"
    [[ $("\${ip[@]}" rule show table "$mark") ]] || "\${ip[@]}" rule add pref 50 fwmark "$mark" table "$mark"
  elif [[ $step == address ]]; then
    "\${ip[@]}" address replace "$address" dev eth0
  fi
done <steps
nft --file ruleset
if [[ ! -e /dev/shm/announced ]]; then
  # Neighbours may remember an earlier container. Setting the hardware address, even to itself, corrects them.
  ip link set eth0 address "$(</sys/class/net/eth0/address)" || true
  touch /dev/shm/announced
fi
`;

/** It restores its last ruleset, so a restart needs no controller. */
const IDLE_ARGV: readonly string[] = [
  "bash",
  "-c",
  `trap 'exit 0' TERM RTMIN+3
(set -e; ${LOCK}; [[ -e ruleset ]] || exit 0; ${APPLY})
sleep infinity & wait`,
];

/** Makes a container a router. Its image needs bash, ip, nft and flock, as a node image has. */
export function routerSpec(spec: ContainerSpec): ContainerSpec {
  const sysctls = {
    "net.ipv4.ip_forward": "1",
    "net.ipv4.conf.all.arp_notify": "1",
    "net.ipv4.conf.all.send_redirects": "0",
    "net.ipv4.conf.default.send_redirects": "0",
    ...spec.sysctls,
  };
  return { ...spec, argv: IDLE_ARGV, capabilities: ["NET_ADMIN"], sysctls };
}

/** Stores a ruleset in a running router, and puts it into effect. Rejects with `COMMAND_FAILED`. */
export async function loadRuleset(
  provider: Provider,
  router: Pick<ContainerSummary, "id" | "name" | "paused">,
  { ruleset, signal }: Cancel & { readonly ruleset: Ruleset },
): Promise<void> {
  if (router.paused) await provider.containers.unpause?.(router.id, { signal });
  const script = `set -e; ${LOCK}; cat >next; printf '%s\\n' "$@" >steps; mv next ruleset; ${APPLY}`;
  const command = { argv: ["bash", "-c", script, "load", ...ruleset.steps], stdin: ruleset.table };
  const { exitCode, stdout, stderr } = await provider.containers.exec(router.id, command, { signal });
  if (exitCode === 0) return;
  throw new KindredError(
    "COMMAND_FAILED",
    `cannot load the rules into ${router.name}: ${(stderr || stdout).trim()}`,
    {
      remedy:
        exitCode === 127
          ? "Use an image that has bash, ip, nft and flock, such as a recent node image. " +
            "For LoadBalancers, name one in cloudProvider.image, or with kindred-ccm's --lb-image."
          : "The engine's kernel needs nftables, with its hash expression, and policy routing.",
    },
  );
}
