import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { AddPortOptions } from "@kindred/core";

const ADDRESS = String.raw`(?:(?:\[(?<ipv6>[^\]]+)\]|(?<address>[^:[\]]*[^:\d[\]][^:[\]]*)):)?`;
const PROTOCOL = "(?:/(?<protocol>tcp|udp))?";
const MAPPING = new RegExp(String.raw`^${ADDRESS}(?<host>\d+)(?::(?<node>\d+))?${PROTOCOL}$`, "i");

type Mapping = Pick<AddPortOptions, "address" | "hostPort" | "nodePort" | "protocol">;

/** `[ADDRESS:]HOST[:NODE][/udp]`. One number stands for both ports. The library checks the values. */
export function parseMapping(text: string): Mapping {
  const { ipv6, address = ipv6, host, node = host, protocol } = MAPPING.exec(text.trim())?.groups ?? {};
  if (host === undefined) {
    throw new InvalidArgumentError(
      "Give the host's port and the node's, as in 8080:30080, 0.0.0.0:8080:30080 or [::1]:5353:30053/udp.",
    );
  }
  return {
    address,
    hostPort: Number(host),
    nodePort: Number(node),
    protocol: protocol?.toLowerCase() as Mapping["protocol"],
  };
}
