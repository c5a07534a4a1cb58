import fc from "fast-check";
import { expect, test } from "vitest";
import { withHostAddress, withHostName } from "../../../src/features/host-name/corefile.ts";

const COREFILE = `.:53 {
    errors
    health {
       lameduck 5s
    }
    ready
    kubernetes cluster.local in-addr.arpa ip6.arpa {
       pods insecure
       fallthrough in-addr.arpa ip6.arpa
       ttl 30
    }
    prometheus :9153
    forward . /etc/resolv.conf
    cache 30
    loop
    reload
    loadbalance
}
`;

test("the host's name is added once, and follows its address in a Corefile that the user has edited", () => {
  const addresses = fc.oneof(fc.tuple(fc.ipV4(), fc.ipV4()), fc.tuple(fc.ipV6(), fc.ipV6()));
  const edited = (address) =>
    `${withHostName(COREFILE, address)}corp.test {\n    hosts {\n10.0.0.1 a\n}\n}\n`;
  const follows = fc.property(addresses, ([first, second]) => {
    expect(edited(first)).toContain(` ${first}"`);
    expect(withHostName(edited(first), second)).toBe(edited(second));
  });
  fc.assert(follows, { seed: 1 });
});

test("a script that looks for a plugin, or for the block's ends, finds the same lines as on kind", () => {
  const sought = /hosts|rewrite|errors|health|ready|kubernetes|fallthrough|forward|cache|loop|load|:53|^\S/;
  const found = (text) => text.split("\n").filter((line) => sought.test(line));
  expect(found(withHostName(COREFILE, "172.18.0.1"))).toEqual(found(COREFILE));
});

test("the server block of an earlier release gets the new address, and nothing else changes", () => {
  const earlier = (address) =>
    `${COREFILE}host.kindred.internal {\n    hosts {\n       ${address} host.kindred.internal\n    }\n}\n`;
  expect(withHostName(earlier("172.18.0.1"), "10.77.0.1")).toBe(earlier("10.77.0.1"));
});

test("a name that the user took out stays out", () => {
  expect(withHostAddress(COREFILE, "10.77.0.1")).toBe(COREFILE);
});
