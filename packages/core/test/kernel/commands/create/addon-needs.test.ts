import { expect, test, vi } from "vitest";
import { addonWith, failureOf, NODE, WITH_ADDON, world } from "../../../world/world.ts";

const sent = vi.hoisted(() => []);
vi.mock("../../../../src/kernel/images/send-images.ts", () => ({
  sendImages: async (_, nodes, { references }) =>
    void sent.push(`${references} to ${nodes.map(({ name }) => name)}`),
}));

const needing = (needs) => [
  addonWith({
    needs: () => needs,
    steps: [{ id: "use", title: "Using", needs: ["api"], run: () => sent.push("used") }],
  }),
];

test("an addon's images are on every node before its step, and on nodes added later", async () => {
  const made = await world({ addons: needing({ images: ["app:1"] }), images: ["app:1"] });
  await (await made.create({ ...WITH_ADDON, workers: 1 })).addNode();
  expect(sent).toEqual([`app:1 to ${NODE},dev-worker`, "used", "app:1 to dev-worker2"]);
});

test("its ports are published by the first control plane on loopback, also after a restore", async () => {
  const made = await world({ addons: needing({ ports: [{ containerPort: 80, hostPort: 8080 }] }) });
  await (await made.create({ ...WITH_ADDON, workers: 1 })).snapshot("saved");
  await made.cluster.delete();
  await made.restore();
  expect(made.provider.container(NODE).spec.ports).toContainEqual({
    containerPort: 80,
    hostPort: 8080,
    hostAddress: "127.0.0.1",
    protocol: "tcp",
  });
  expect(made.provider.container("dev-worker").spec.ports).toEqual([]);
});

test("a port that the config also publishes is refused before any container exists", async () => {
  const made = await world({ addons: needing({ ports: [{ containerPort: 80, hostPort: 8080 }] }) });
  const cluster = { nodes: [{ extraPortMappings: [{ containerPort: 81, hostPort: 8080 }] }] };
  expect((await failureOf(made.create({ ...WITH_ADDON, cluster }))).message).toContain(
    '"sample" needs host port 8080',
  );
  expect(made.events).toEqual([]);
});
