import { expect, test } from "vitest";
import { IMAGE } from "../../world/nodes.ts";
import { addonWith, WITH_ADDON, world } from "../../world/world.ts";

const hang = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

test("an addon is awaited, asked and announced", async () => {
  const endpoint = { name: "Sample", url: "http://localhost:1" };
  const check = { id: "sample", status: "failed", message: "down" };
  const hooks = { ready: hang, check: async () => [check], endpoints: async () => [endpoint] };
  const { create, cluster, kindred, events } = await world({ addons: [addonWith(hooks)] });
  await create(WITH_ADDON);
  expect(events).toContainEqual({ type: "endpoint", ...endpoint });
  expect(await cluster.status()).toMatchObject({
    ok: false,
    endpoints: [endpoint],
    checks: expect.arrayContaining([check]),
  });
  expect((await kindred.doctor({ name: "dev", image: IMAGE })).checks).toContainEqual(check);
  await expect(cluster.start({ ready: 1500 })).rejects.toThrow('waiting for the addon "sample"');
});

test("status tells of the rest when a node hangs", async () => {
  const made = await world();
  await made.create({ workers: 1 });
  made.beforeExec = (_, node, options) => node === "dev-worker" && hang(options);
  const { nodes, checks } = await made.cluster.status();
  expect(nodes.map(({ state }) => state)).toEqual(["ready", "unresponsive"]);
  expect(checks.filter(({ status }) => status === "failed")).toMatchObject([
    {
      message: "Node dev-worker does not answer",
      remedy: expect.stringContaining("kindred stop node dev-worker"),
    },
  ]);
});

test("status counts a node in which the engine can run nothing as not answering", async () => {
  const made = await world();
  await made.create({ workers: 1 });
  const { exec } = made.provider.containers;
  const [worker] = await made.provider.containers.inspect(["dev-worker"], {});
  made.provider.containers.exec = async (id, ...rest) =>
    id === worker.id ? { exitCode: 126, stdout: "OCI runtime exec failed", stderr: "" } : exec(id, ...rest);
  expect((await made.cluster.status()).nodes.map(({ state }) => state)).toEqual(["ready", "unresponsive"]);
});
