import { expect, test } from "vitest";
import { world } from "../../world/world.ts";

test("a port is refused if it leads elsewhere, goes with its node, and cannot be deleted if it came with one", async () => {
  const { create, cluster, api } = await world();
  await create({ workers: 1 });
  await cluster.addPort({ hostPort: 80, nodePort: 80, node: "worker" });
  await expect(cluster.addPort({ hostPort: 80, nodePort: 81, address: "0.0.0.0" })).rejects.toThrow(
    'already leads to port 80 of node "dev-worker"',
  );
  await expect(cluster.removePort(api.port)).rejects.toMatchObject({ code: "PORT_FIXED" });
  await cluster.removeNode("worker", { force: true });
  expect(await cluster.ports()).toMatchObject([{ origin: "api", hostPort: api.port }]);
});
