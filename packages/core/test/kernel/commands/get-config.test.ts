import { expect, test } from "vitest";
import { IMAGE } from "../../world/nodes.ts";
import { addonWith, WITH_ADDON, world } from "../../world/world.ts";

const MACHINE = { info: { cpus: 4, memoryBytes: 8 * 2 ** 30 }, capabilities: { limitsResources: true } };

test("the exported config has the nodes and ports of today, and no secret", async () => {
  const { create, cluster } = await world({
    ...MACHINE,
    addons: [addonWith({ needs: () => ({ ports: [{ containerPort: 80, hostPort: 80 }] }) })],
  });
  await create({
    ...WITH_ADDON,
    workers: 1,
    cluster: { containerdConfigPatches: ['[auth]\npassword = "hunter22"'] },
  });
  await cluster.addNode({ cpus: "500m" });
  await cluster.removeNode("worker", { force: true });
  await cluster.addPort({ hostPort: 53, nodePort: 30053, protocol: "udp", node: "worker2" });
  const { documents, redacted } = await cluster.exportConfig();
  expect([redacted, JSON.stringify(documents).includes("hunter22")]).toEqual([true, false]);
  expect(documents[0].nodes).toEqual([
    { role: "control-plane", image: IMAGE },
    {
      role: "worker",
      image: IMAGE,
      extraPortMappings: [
        { containerPort: 30053, hostPort: 53, protocol: "UDP", listenAddress: "127.0.0.1" },
      ],
    },
  ]);
  expect(documents[1]).toMatchObject({ sample: true, resources: { "dev-worker": { cpus: 0.5 } } });
});
