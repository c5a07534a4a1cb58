import type { Command } from "@kindred/core";

/** All that the kernel of a helper container is told. */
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
export function table(chains: readonly Chain[], maps: readonly string[] = []): string {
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

/** What a helper container runs. It restores its last ruleset, so a restart needs no controller. */
export const IDLE_ARGV: readonly string[] = [
  "bash",
  "-c",
  `trap 'exit 0' TERM RTMIN+3
(set -e; ${LOCK}; [[ -e ruleset ]] || exit 0; ${APPLY})
sleep infinity & wait`,
];

/** Stores a ruleset in a running helper container, and puts it into effect. */
export function loadCommand(ruleset: Ruleset): Command {
  const script = `set -e; ${LOCK}; cat >next; printf '%s\\n' "$@" >steps; mv next ruleset; ${APPLY}`;
  return { argv: ["bash", "-c", script, "load", ...ruleset.steps], stdin: ruleset.table };
}
