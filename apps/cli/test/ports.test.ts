import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMapping } from "../src/arguments/ports.ts";

test("a mapping reads back as it was written", () => {
  const port = fc.integer({ min: 1, max: 65_535 });
  const optional = (values) => fc.option(values, { nil: undefined });
  const mappings = fc.record({
    address: optional(fc.oneof(fc.ipV4(), fc.ipV6(), fc.constant("localhost"))),
    hostPort: port,
    nodePort: port,
    protocol: optional(fc.constantFrom("tcp", "udp")),
  });
  const readsBack = fc.property(mappings, ({ address, hostPort, nodePort, protocol }) => {
    const host = address?.includes(":") ? `[${address}]` : address;
    const text =
      [host, hostPort, nodePort].filter(Boolean).join(":") + (protocol ? `/${protocol.toUpperCase()}` : "");
    expect(parseMapping(text)).toEqual({ address, hostPort, nodePort, protocol });
  });
  fc.assert(readsBack, { seed: 1 });
});

test("one number stands for both ports", () => {
  expect(parseMapping("127.0.0.1:53/udp")).toEqual({
    address: "127.0.0.1",
    hostPort: 53,
    nodePort: 53,
    protocol: "udp",
  });
});

test.for(["", "http", "80:", "1:2:3", "::1:80:80", "80-90:80-90", "80:80/sctp"])(
  "%j is refused with examples",
  (text) => {
    expect(() => parseMapping(text)).toThrow("8080:30080");
  },
);
