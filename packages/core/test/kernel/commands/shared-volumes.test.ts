import { expect, test } from "vitest";
import { KindredError } from "../../../src/index.ts";
import { prune, withSavedFiles } from "../../world/prune.ts";
import { addonWith, NODE, WITH_ADDON, world } from "../../world/world.ts";

async function withSharedVolume() {
  const made = await world({ addons: [addonWith({ configure: () => ({ sharedVolumes: ["/files"] }) })] });
  withSavedFiles(made);
  await made.create({ ...WITH_ADDON, workers: 1 });
  const { containers, volumes } = made.provider;
  const onEngine = async () =>
    (await volumes.list({}, {}))
      .map(({ name }) => name)
      .filter((name) => name.startsWith("kindred-dev-files-"));
  const mounted = async () =>
    (await containers.inspect(await made.containers(), {})).map(
      (node) => node.volumes.find(({ target }) => target === "/files")?.name,
    );
  const [volume] = await onEngine();
  expect(await mounted()).toEqual([volume, volume]);
  return { made, volume, onEngine, mounted };
}

test("a shared volume reaches new nodes, outlasts nodes and a prune, and goes with the cluster", async () => {
  const { made, volume, onEngine, mounted } = await withSharedVolume();
  made.provider.container(NODE).writeFile("/files/note", "kept");
  await made.cluster.addNode();
  await made.cluster.removeNode("dev-worker");
  await made.cluster.stop();
  await prune(made);
  await made.cluster.start();
  expect(await mounted()).toEqual([volume, volume]);
  expect(made.provider.container("dev-worker2").readFile("/files/note")).toBe("kept");
  await made.cluster.delete();
  expect(await onEngine()).toEqual([]);
});

test("a restore in the cluster's place has a volume of its own, which later nodes get too", async () => {
  const { made, volume, onEngine, mounted } = await withSharedVolume();
  await made.cluster.snapshot("saved");
  await made.restore({ replace: true });
  await made.cluster.addNode();
  const [restored, ...others] = await onEngine();
  expect(restored).not.toBe(volume);
  expect([others, await mounted()]).toEqual([[], [restored, restored, restored]]);
});

test("a restore that fails leaves only the old volume", async () => {
  const { made, volume, onEngine } = await withSharedVolume();
  await made.cluster.snapshot("saved");
  await made.cluster.stop();
  made.beforeExec = (text) => {
    if (text.includes("--read-full-records")) throw new KindredError("ENGINE_ERROR", "unpacking failed");
  };
  await expect(made.restore({ replace: true })).rejects.toThrow("unpacking failed");
  expect(await onEngine()).toEqual([volume]);
});

test("a new cluster does not get the volume that kind's delete has left, and removes it", async () => {
  const { made, volume, onEngine } = await withSharedVolume();
  for (const name of await made.containers()) await made.provider.containers.remove(name, {});
  await made.create(WITH_ADDON);
  expect(await onEngine()).toEqual([expect.not.stringContaining(volume)]);
});
