import { expect, test } from "vitest";
import { startInFormerOrder } from "../../../../src/kernel/commands/start/network.ts";

test.each([
  ["balancer a b"],
  ["b balancer a"],
  ["a b balancer"],
  ["stranger a b balancer"],
  ["stranger balancer b a"],
  ["a stranger b balancer"],
])("nodes get their addresses back where the engine had handed them out as: %s", async (order) => {
  const former = order.split(" ");
  const held = former.map((name) => (name === "stranger" ? name : undefined));
  const addressIn = (list, name) => `172.18.0.${2 + list.indexOf(name)}`;
  const handle = (name) => ({
    name,
    role: "worker",
    container: { id: name },
    readFile: async () => Buffer.from(`${addressIn(former, name)}\n`),
  });
  const containers = {
    inspect: async ([id]) => [{ id, networks: [{ ipv4: addressIn(held, id) }] }],
    stop: async (id) => void (held[held.indexOf(id)] = undefined),
  };
  const start = async ({ name }) => void (held[held.indexOf(undefined)] = name);

  const members = { nodes: ["a", "b"].map(handle), balancer: handle("balancer") };
  await startInFormerOrder({ provider: { containers } }, members, start);
  expect([held.indexOf("a"), held.indexOf("b")]).toEqual([former.indexOf("a"), former.indexOf("b")]);
});
