import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { expect, test } from "vitest";
import { derivedIpv6Subnet, pickAddress, withDynamicRange } from "../../src/plan/subnets.ts";

const within = (address, cidr) => ipaddr.parse(address).match(ipaddr.parseCIDR(cidr));

test("derives the IPv6 subnets that kind does", () => {
  expect([0, 1, 4].map((attempt) => derivedIpv6Subnet("kind", attempt))).toEqual([
    "fc00:f853:ccd:e793::/64",
    "fc00:8866:27d0:bd7e::/64",
    "fc00:3131:6ea8:d73a::/64",
  ]);
});

test("leaves the engine the first quarter of a subnet", () => {
  expect(withDynamicRange({ cidr: "172.18.0.0/16" })).toEqual({
    cidr: "172.18.0.0/16",
    gateway: "172.18.0.1",
    dynamicRange: "172.18.0.0/18",
  });
});

test("a picked address is stable, in the subnet, and clear of the dynamic range and the top quarter", () => {
  const subnet = withDynamicRange({ cidr: "172.18.0.0/16" });
  fc.assert(
    fc.property(fc.string(), (name) => {
      const address = pickAddress(subnet, name, new Set());
      expect(pickAddress(subnet, name, new Set())).toBe(address);
      expect(within(address, "172.18.64.0/18") || within(address, "172.18.128.0/18")).toBe(true);
    }),
    { seed: 1 },
  );
});

test("hands out every fixed address of a small subnet once, then none", () => {
  const subnet = withDynamicRange({ cidr: "10.9.0.0/28" });
  const taken = new Set();
  for (let address; (address = pickAddress(subnet, `node${taken.size}`, taken));) taken.add(address);
  expect([...taken].map((address) => Number(address.split(".")[3])).sort((a, b) => a - b)).toEqual([
    4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
  ]);
});
