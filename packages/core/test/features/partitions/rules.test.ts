import fc from "fast-check";
import { expect, test } from "vitest";
import { overlaps, rangeOf } from "../../../src/base/ip.ts";
import { rulesOf } from "../../../src/features/partitions/rules.ts";
import { onMainSide, sidesOf } from "../../../src/features/partitions/sides.ts";

const nodeAt = (name, role, index) => ({
  name,
  role,
  network: { ipv4: `172.18.0.${index}`, ipv6: `fc00::${index}` },
  pod: { 4: `10.244.${index}.5`, 6: `fd00:10:244:${index}::5` },
  ranges: [`10.244.${index}.0/24`, `fd00:10:244:${index}::/64`],
});
const NODES = [
  ...["c1", "c2", "c3"].map((name, index) => nodeAt(name, "control-plane", index + 2)),
  ...["w1", "w2"].map((name, index) => nodeAt(name, "worker", index + 5)),
];
const [C1, , C3, W1] = NODES;
const BALANCER = nodeAt("lb", "external-load-balancer", 9);
const PODS = {
  subnets: ["10.244.0.0/16", "fd00:10:244::/56"],
  routes: NODES.flatMap(({ ranges, network }) => [
    { range: ranges[0], via: network.ipv4 },
    { range: ranges[1], via: network.ipv6 },
  ]),
};

function rules(node, partitions, family = 4) {
  const sides = sidesOf(NODES, partitions);
  return rulesOf({ node, sides, balancer: BALANCER, pods: PODS }, family).split("\n");
}

/** The share of packets with that peer that a chain lets through. `port` is the node's own. */
function passing(lines, chain, { peer, port }) {
  let share = 1;
  for (const line of lines.filter((each) => each.startsWith(`-A KINDRED-CUT-${chain} `))) {
    const range = / -[sd] (\S+)/.exec(line)?.[1];
    const onlyPort = / --[sd]port (\d+)/.exec(line)?.[1];
    if (!range || !overlaps(rangeOf(range), rangeOf(peer)) || (onlyPort && Number(onlyPort) !== port))
      continue;
    if (line.endsWith("RETURN")) break;
    share *= 1 - Number(/--probability (\S+)/.exec(line)?.[1] ?? 1);
  }
  return share;
}

test("nodes and pods reach each other just if they are on one side, in both families", () => {
  const groups = fc.array(fc.integer({ min: 0, max: 2 }), {
    minLength: NODES.length,
    maxLength: NODES.length,
  });
  const property = fc.property(groups, fc.constantFrom(4, 6), (groupOf, family) => {
    const partitions = [1, 2].map((group) => ({
      nodes: NODES.filter((_, index) => groupOf[index] === group).map(({ name }) => name),
      loss: 100,
    }));
    const lines = NODES.map((node) => rules(node, partitions, family));
    const ends = (node) => [node.network[`ipv${family}`], node.pod[family]];
    for (const [from, sender] of NODES.entries())
      for (const [to, receiver] of NODES.entries())
        for (const kind of from === to ? [] : [0, 1]) {
          const sent = passing(lines[from], "OUT", { peer: ends(receiver)[kind] });
          const taken = passing(lines[to], "IN", { peer: ends(sender)[kind] });
          expect(sent * taken).toBe(Number(groupOf[from] === groupOf[to]));
        }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.for([[["w1"]], [["c1", "c2", "c3", "w2"]]])(
  "a loss is drawn once each way when %j is named",
  ([nodes]) => {
    const lines = rules(W1, [{ nodes, loss: 30 }]);
    for (const chain of ["IN", "OUT"]) expect(passing(lines, chain, { peer: C1.pod[4] })).toBeCloseTo(0.7);
  },
);

test("a node that is cut off loses the balancer and later nodes' pods, but keeps the host and its kubelet's port", () => {
  const lines = rules(W1, [{ nodes: ["w1"], loss: 100 }]);
  const packets = [
    { peer: BALANCER.network.ipv4 },
    { peer: "10.244.77.5" },
    { peer: NODES[4].network.ipv4, port: 10250 },
    { peer: "172.18.0.1" },
    { peer: C1.network.ipv4, port: 10250 },
  ];
  for (const chain of ["IN", "OUT"])
    expect(packets.map((packet) => passing(lines, chain, packet))).toEqual([0, 0, 0, 1, 1]);
});

test("the balancer stays with the most control planes, and the others refuse it", () => {
  const partitions = [{ nodes: ["c1", "c2"], loss: 100 }];
  expect(sidesOf(NODES, partitions).main.nodes.map(({ name }) => name)).toEqual(["c1", "c2"]);
  const lines = rules(C3, partitions);
  expect(passing(lines, "IN", { peer: BALANCER.network.ipv4, port: 6443 })).toBe(1);
  expect(lines).toContain(
    "-A KINDRED-CUT -s 172.18.0.9 -p tcp --dport 6443 -j REJECT --reject-with tcp-reset",
  );
});

test.for([
  [["w1", "w2"], [["w1"]]],
  [["c1", "c2"], [["c1", "c2", "w2"]]],
])("a node moves to the side of the API when %j is named", ([nodes, expected]) => {
  const moved = onMainSide([{ nodes, loss: 100 }], { nodes: NODES, moved: ["w2"] });
  expect(moved.map((partition) => partition.nodes)).toEqual(expected);
});
