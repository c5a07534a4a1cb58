import type { Cancel } from "../../base/cancel.ts";
import { bytesOf, rangeOf } from "../../base/ip.ts";
import type { Node } from "../../contract/cluster.ts";

// Node images have no DNS client, but their bash can send a datagram. The reply's header is enough.
const EXCHANGE =
  'exec 3<>"/dev/udp/$1/53" && base64 -d | dd iflag=fullblock bs=512 count=1 status=none >&3 && timeout 0.5 od -An -tu1 -N12 <&3';
const PTR = 12;
const INTERNET = 1;

/** A reverse lookup, since that needs no knowledge of the cluster's domain. */
export function reverseQuery(address: string): Buffer {
  const bytes = bytesOf(rangeOf(address));
  const labels =
    bytes.length === 4
      ? [...[...bytes].reverse().map(String), "in-addr", "arpa"]
      : [...bytes.toString("hex").split("").reverse(), "ip6", "arpa"];
  const header = [0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0];
  const name = labels.flatMap((label) => [label.length, ...Buffer.from(label)]);
  return Buffer.from([...header, ...name, 0, 0, PTR, 0, INTERNET]);
}

/** Whether the DNS Service, asked from this node, knows the name of a Service's address. */
export async function dnsAnswers(
  node: Node,
  { server, about }: { readonly server: string; readonly about: string },
  options: Cancel,
): Promise<boolean> {
  const stdin = reverseQuery(about).toString("base64");
  const { stdout } = await node.exec({ argv: ["bash", "-c", EXCHANGE, "bash", server], stdin }, options);
  const header = Buffer.from(stdout.trim().split(/\s+/).map(Number));
  const succeeded = header.length === 12 && (header.readUInt8(3) & 0xf) === 0;
  return succeeded && header.readUInt16BE(6) > 0;
}
