import { expect, test } from "vitest";
import { NODE, world } from "../../world/world.ts";

const MACHINE = { info: { cpus: 4, memoryBytes: 8 * 2 ** 30 }, capabilities: { limitsResources: true } };

test.for([
  [{}, { cpus: 1 }, "cannot limit"],
  [MACHINE, { cpus: 5 }, "limited to 5 CPUs, but the engine has only 4"],
  [MACHINE, { memory: "9Gi" }, "the engine has only 8.0 GiB"],
])(
  "limits that the engine cannot keep are refused before any container exists: %j %j",
  async ([engine, limits, words]) => {
    const { create, containers } = await world(engine);
    await expect(create({ extensions: { resources: { "control-plane": limits } } })).rejects.toThrow(words);
    expect(await containers()).toEqual([]);
  },
);

test("a node's reservation follows the machine's size at a start", async () => {
  const { create, cluster, provider, ran } = await world(MACHINE);
  await create({ extensions: { resources: { "control-plane": { cpus: 1 } } } });
  const node = provider.container(NODE);
  const flags = "/var/lib/kubelet/kubeadm-flags.env";
  expect(node.readFile("/kind/kubeadm.conf")).toContain("cpu=3000m,memory=0Ki");
  node.writeFile(flags, "--system-reserved=cpu=15000m,memory=0Ki --v=2");
  await cluster.start();
  expect([node.readFile(flags), ran(/restart --no-block kubelet/).length]).toEqual([
    "--system-reserved=cpu=3000m,memory=0Ki --v=2",
    1,
  ]);
});
