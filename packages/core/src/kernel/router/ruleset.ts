// A router is an idle container on a cluster's network, whose kernel passes packets on by a ruleset.
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { addressAt, parseAddress } from "../../base/ip.ts";
import type {
  ContainerSpec,
  ContainerSummary,
  PortMapping,
  Provider,
} from "../../contract/provider/index.ts";
import script from "./scripts/router.sh";

/** All that the kernel of a router is told. */
export interface Ruleset {
  /** For nft. */
  readonly table: string;
  /** For router.sh: `route FAMILY NODE MARK`, `address FAMILY ADDRESS` or `forward FAMILY TARGET PROTOCOL PORT`. */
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

/** Makes a container a router. Its image needs bash, ip, flock and nft. For `forwardingRuleset`, iptables can stand in for nft. */
export function routerSpec(spec: ContainerSpec): ContainerSpec {
  const sysctls = {
    "net.ipv4.ip_forward": "1",
    "net.ipv4.conf.all.arp_notify": "1",
    "net.ipv4.conf.all.send_redirects": "0",
    "net.ipv4.conf.default.send_redirects": "0",
    ...spec.sysctls,
  };
  return { ...spec, argv: ["bash", "-c", script, "router", "idle"], capabilities: ["NET_ADMIN"], sysctls };
}

/** Stores a ruleset in a running router, and puts it into effect. Rejects with `COMMAND_FAILED`. */
export async function loadRuleset(
  provider: Provider,
  router: Pick<ContainerSummary, "id" | "name" | "paused">,
  { ruleset, signal }: Cancel & { readonly ruleset: Ruleset },
): Promise<void> {
  if (router.paused) await provider.containers.unpause?.(router.id, { signal });
  const command = { argv: ["bash", "-c", script, "router", "load", ...ruleset.steps], stdin: ruleset.table };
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

/** A ruleset that sends what arrives on the ports on to the address, as any other client on the network would. */
export function forwardingRuleset(
  address: string,
  ports: readonly { readonly port: number; readonly protocol: PortMapping["protocol"] }[],
): Ruleset {
  // Nothing from a user or a Service may become syntax.
  const target = parseAddress(address);
  if (!target) throw new TypeError(`${JSON.stringify(address)} is not an address`);
  const rules = ports.map(({ protocol, port }) => {
    const match = `${protocol} dport ${port}`;
    if (!/^(tcp|udp|sctp) dport \d+$/.test(match))
      throw new TypeError(`${JSON.stringify(match)} is not a port`);
    const header = target.family === 4 ? "ip" : "ip6";
    return `meta nfproto ipv${target.family} ${match} dnat ${header} to ${addressAt(target)}`;
  });
  const table = rulesetTable([
    { name: "inbound", hook: "type nat hook prerouting priority -100", rules },
    // Rootless podman opens its connections from inside the container.
    { name: "inside", hook: "type nat hook output priority -100", rules },
    {
      name: "outbound",
      hook: "type nat hook postrouting priority 100",
      rules: ["ct status dnat masquerade"],
    },
  ]);
  const steps = ports.map(
    ({ protocol, port }) => `forward ipv${target.family} ${addressAt(target)} ${protocol} ${port}`,
  );
  return { table, steps };
}
