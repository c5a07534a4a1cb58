import * as literal from "./literals.ts";
import { table, type Ruleset } from "./ruleset.ts";

export interface Port {
  readonly port: number;
  readonly protocol: literal.Protocol;
}

/** Sends what arrives on the ports to the Service's address, as any other client on the network would. */
export function forwardingRuleset(address: string, ports: readonly Port[]): Ruleset {
  const rules = ports.map(({ protocol, port }) => {
    const match = `${literal.protocol(protocol)} dport ${literal.whole(port)}`;
    return `meta nfproto ipv4 ${match} dnat ip to ${literal.address(address, "ipv4")}`;
  });
  const text = table([
    { name: "inbound", hook: "type nat hook prerouting priority -100", rules },
    // Rootless podman opens its connections from inside the container.
    { name: "inside", hook: "type nat hook output priority -100", rules },
    {
      name: "outbound",
      hook: "type nat hook postrouting priority 100",
      rules: ["ct status dnat masquerade"],
    },
  ]);
  return { table: text, steps: [] };
}
