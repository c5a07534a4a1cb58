import fc from "fast-check";
import { expect, test } from "vitest";
import { hashedAddress, inRange, isHostOf, outermost, parseRange } from "../src/balancer/addresses.ts";
import { forwardingRuleset } from "@kindred/core/addon";
import { planHostPorts } from "../src/balancer/publishers.ts";
import { markOf, routingRuleset } from "../src/balancer/routing.ts";

const seeded = { seed: 1, numRuns: 200 };
const listener = { family: "ipv4", address: "172.18.90.1", protocol: "tcp", port: 80, nodes: ["172.18.0.2"] };
const range = (min, max) =>
  fc.tuple(fc.ipV4(), fc.integer({ min, max })).map(([ip, bits]) => parseRange(`${ip}/${bits}`).text);

test.each([
  { address: "172.18.90.1 accept" },
  { address: "fc00::1" },
  { nodes: ["172.18.0.2\nflush ruleset"] },
  { port: "80 }" },
  { protocol: "tcp;" },
  { sourceRanges: ["10.0.0.0/8 }"] },
  { affinitySeconds: 1.5 },
])("a listener with %j never becomes a ruleset", (fault) => {
  expect(() => routingRuleset([{ ...listener, ...fault }], [])).toThrow(TypeError);
});

test("a publisher's target is checked too", () => {
  expect(() => forwardingRuleset("172.18.90.1 accept", [{ port: 80, protocol: "tcp" }])).toThrow(TypeError);
});

test("no map's key is longer than the 16 bytes that nftables 1.0.6 can update", () => {
  // Each part of a key is padded to four bytes.
  const keys = [...routingRuleset([listener], []).table.matchAll(/map \w+ \{ type (.*?) :/g)];
  const sizes = keys.map(([, key]) =>
    key.split(" . ").reduce((sum, type) => sum + (type === "ipv6_addr" ? 16 : 4), 0),
  );
  expect(sizes).toEqual([16, 12, 16, 12]);
});

test("a node keeps its route and mark whichever other nodes there are", () => {
  const alone = routingRuleset([listener], []).steps;
  const among = routingRuleset(
    [{ ...listener, nodes: ["172.18.0.1", "172.18.0.2", "172.18.0.2"] }],
    [],
  ).steps;
  expect(alone).toEqual([`route ipv4 172.18.0.2 ${markOf("172.18.0.2")}`]);
  expect(among).toHaveLength(2);
  expect(among).toContain(alone[0]);
});

test("merged source ranges admit the same addresses, each through one range at most", () => {
  const property = fc.property(fc.array(range(0, 4)), fc.ipV4(), (ranges, address) => {
    const matches = (list) => list.filter((cidr) => inRange(address, cidr)).length;
    expect(matches(outermost(ranges))).toBe(Math.min(matches(ranges), 1));
  });
  fc.assert(property, seeded);
});

test("a hashed address is a host of its subnet", () => {
  const subnets = fc.oneof(range(8, 29), fc.constantFrom("fc00:f853:ccd:e793::/64", "fd00::/120"));
  fc.assert(
    fc.property(subnets, fc.string(), (subnet, seed) => isHostOf(hashedAddress(subnet, seed), subnet)),
    seeded,
  );
});

test.each(["10.0.0.0", "10.0.0.0/33", "10.0.0.0/08", "10/8", "fe80::1%eth0/64", "::ffff:1.2.3.4/96"])(
  "%s is not a range",
  (text) => {
    expect(parseRange(text)).toBeUndefined();
  },
);

test("host ports: the asked one always, then the one in use, then the Service's own, then a spare one", () => {
  const ports = [
    { port: 80, protocol: "tcp", hostPort: 8080 },
    { port: 81, protocol: "tcp" },
    { port: 82, protocol: "tcp" },
  ];
  const former = [{ containerPort: 81, protocol: "tcp", hostAddress: "127.0.0.1", hostPort: 21_000 }];
  const plan = (attempt) =>
    planHostPorts({ service: "web", listenAddress: "127.0.0.1", ports }, former, attempt).map(
      ({ hostPort }) => hostPort,
    );
  const spare = expect.toSatisfy((port) => port >= 20_000 && port < 30_000 && port !== 21_000);
  expect([plan(0), plan(1), plan(2)]).toEqual([
    [8080, 21_000, 82],
    [8080, 21_000, spare],
    [8080, spare, spare],
  ]);
});
