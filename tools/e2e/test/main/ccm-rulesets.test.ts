// Balancers run the node image's nft, whose version varies with the image. LAB_KUBERNETES=1.29 has the oldest.
import docker from "@kindred/provider-docker";
import { afterAll, beforeAll, expect, test } from "vitest";
import { forwardingRuleset } from "../../../../packages/core/src/kernel/router/ruleset.ts";
import { PROTOCOLS } from "../../../../apps/ccm/src/balancer/literals.ts";
import { routingRuleset } from "../../../../apps/ccm/src/balancer/routing.ts";
import { NODE_IMAGE } from "../../src/index.ts";

const { containers } = docker();
const name = "rulesets";
const FAMILIES = {
  ipv4: { address: "172.18.90.1", nodes: ["172.18.0.2", "172.18.0.3", "172.18.0.3"], range: "10.0.0.0/8" },
  ipv6: { address: "fc00::90", nodes: ["fc00::2", "fc00::3", "fc00::3"], range: "fd00::/8" },
};

beforeAll(async () => {
  await containers.create(
    { name, image: NODE_IMAGE, argv: ["sleep", "600"], capabilities: ["NET_ADMIN"] },
    {},
  );
  await containers.start(name, {});
});
afterAll(() => containers.remove(name, {}));

const load = ({ table }) => containers.exec(name, { argv: ["nft", "--file", "-"], stdin: table }, {});

test.for([0, 1, 3])("every form of a Service with %i nodes loads", async (count) => {
  const listeners = Object.entries(FAMILIES)
    .flatMap(([family, { address, nodes, range }]) =>
      PROTOCOLS.flatMap((protocol) =>
        [undefined, [], [range]].flatMap((sourceRanges) =>
          [undefined, 30].map((affinitySeconds) => ({
            ...{ family, address, protocol, sourceRanges, affinitySeconds },
            nodes: nodes.slice(0, count),
          })),
        ),
      ),
    )
    .map((listener, index) => ({ ...listener, port: index + 1 }));
  expect(await load(routingRuleset(listeners, []))).toMatchObject({ exitCode: 0, stderr: "" });
});

test.for(Object.values(FAMILIES))("a publisher's rules for $address load", async ({ address }) => {
  const ports = PROTOCOLS.map((protocol) => ({ protocol, port: 80 }));
  expect(await load(forwardingRuleset(address, ports))).toMatchObject({ exitCode: 0, stderr: "" });
});
