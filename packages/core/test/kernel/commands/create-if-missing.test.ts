import { expect, test } from "vitest";
import { IMAGE } from "../../world/nodes.ts";
import { addonWith, failureOf, NODE, WITH_ADDON, world } from "../../world/world.ts";

test("ifMissing creates, then starts, and leaves a cluster with another config as it is", async () => {
  const { create, cluster, kindred } = await world();
  const state = async () => (await kindred.list())[0].state;
  await create({ ifMissing: true });
  await cluster.stop();
  expect(await failureOf(create({ ifMissing: true, workers: 1 }))).toMatchObject({ code: "CONFIG_DIFFERS" });
  expect(await state()).toBe("stopped");
  await create({ ifMissing: true });
  expect(await state()).toBe("running");
});

test("ifMissing opens the ports of a cluster whose nodes run, and fails if it cannot", async () => {
  const made = await world();
  await made.create();
  const { containers } = made.provider;
  await made.cluster.addPort({ hostPort: 8080, nodePort: 30080 });
  const publisher = (await made.containers()).find((name) => name !== NODE);
  await containers.stop(publisher, { graceSeconds: 0 });
  const { ports } = made.provider.container(publisher).spec;
  await containers.start(await containers.create({ name: "rival", image: IMAGE, ports }, {}), {});
  expect(await failureOf(made.create({ ifMissing: true }))).toMatchObject({ code: "PORT_IN_USE" });
  await containers.remove("rival", {});
  await made.create({ ifMissing: true });
  expect(made.provider.container(publisher).running).toBe(true);
});

test("ifMissing refuses the nodes that retain kept of a failed create, and leaves them", async () => {
  const failing = addonWith({
    steps: [{ id: "x", title: "x", needs: ["api"], run: () => Promise.reject(new Error("no")) }],
  });
  const made = await world({ addons: [failing] });
  await expect(made.create({ ...WITH_ADDON, retain: true })).rejects.toThrow("no");
  expect(await failureOf(made.create({ ...WITH_ADDON, ifMissing: true }))).toMatchObject({
    code: "NOT_INITIALISED",
    remedy: expect.stringContaining("kindred delete cluster --name dev"),
  });
  expect(await made.containers()).toEqual([NODE]);
});

test("ifMissing fails if an addon does not start", async () => {
  const start = () => Promise.reject(new Error("down"));
  const made = await world({ addons: [addonWith({ start })] });
  await made.create(WITH_ADDON);
  await expect(made.create({ ...WITH_ADDON, ifMissing: true })).rejects.toThrow("down");
});
