import { addressAt, parseAddress } from "../../base/ip.ts";
import type { PortMapping } from "../../contract/provider/index.ts";
import { type Ruleset, rulesetTable } from "./ruleset.ts";

/** Sends what arrives on the ports on to the address, as any other client on the network would. */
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
