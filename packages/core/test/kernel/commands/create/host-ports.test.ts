import { expect, test, vi } from "vitest";
import { engine } from "./fixtures.ts";

// The worst luck: every draw is the same.
vi.mock("node:crypto", async (original) => ({ ...(await original()), randomInt: () => 0 }));

async function hostPortsOf(options) {
  const lab = engine();
  await lab.create(options);
  const ports = (await lab.names()).flatMap((name) => lab.provider.container(name).spec.ports);
  return ports.map(({ hostPort }) => hostPort);
}

test("no two containers of a cluster are given one host port", async () => {
  expect(new Set(await hostPortsOf({ controlPlanes: 3 })).size).toBe(4);
});

test("a port that the config names for a later node is not picked for an earlier one", async () => {
  const [[first], [second]] = [await hostPortsOf(), await hostPortsOf()];
  const next = 20_000 + ((2 * second - first - 10_000) % 10_000);
  const nodes = [
    { role: "control-plane" },
    { role: "worker", extraPortMappings: [{ containerPort: 80, hostPort: next }] },
  ];
  const [picked, named] = await hostPortsOf({ cluster: { nodes } });
  expect([named, picked === next]).toEqual([next, false]);
});
