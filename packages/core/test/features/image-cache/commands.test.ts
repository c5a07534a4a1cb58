import { expect, test } from "vitest";
import { fakeProvider } from "../../../../provider-kit/src/testing/index.ts";
import { volumeOfCache, writeReceipt } from "../../../src/features/image-cache/volumes.ts";
import { createKindred } from "../../../src/index.ts";
import { noteContainer } from "../../../src/kernel/cluster/notes.ts";
import { SHARED_LAYERS_LABEL, withSharedLayers } from "../../../src/kernel/images/linked-var.ts";

const [NAME, IMAGE] = ["0123456789ab", "example.test/node:1"];
const LAYERS = { volume: volumeOfCache(NAME), seed: "abc" };

async function engineWithCache() {
  const provider = fakeProvider({ images: [IMAGE] });
  await provider.volumes.create({ name: LAYERS.volume, labels: { [SHARED_LAYERS_LABEL]: IMAGE } }, {});
  const receipt = { ...LAYERS, nodeImage: IMAGE };
  await writeReceipt(provider, { ...receipt, seed: "bare", images: [], sizeBytes: 500 }, {});
  await writeReceipt(provider, { ...receipt, images: ["db:1", "app:1"], sizeBytes: 700 }, {});
  return { provider, kindred: createKindred({ provider, env: {} }) };
}

async function addStoppedNode(provider) {
  await provider.volumes.create({ name: "data", labels: { "io.kindred.owner": "dev" } }, {});
  const labels = { "io.x-k8s.kind.cluster": "dev", "io.kindred.call": "call" };
  const mounts = [{ type: "volume", name: "data", target: "/var" }];
  const spec = withSharedLayers({ name: "dev-worker", image: IMAGE, labels, mounts }, LAYERS, {
    isNew: true,
  });
  const [node] = await provider.containers.inspect([await provider.containers.create(spec, {})], {});
  await noteContainer(provider, "dev", node);
  return node;
}

const IN_USE = { code: "VOLUME_IN_USE", message: `image cache "${NAME}" is used by cluster "dev"` };

test("a cache is listed once, and goes with its receipts", async () => {
  const { provider, kindred } = await engineWithCache();
  expect(await kindred.imageCaches()).toEqual([
    {
      name: NAME,
      volume: LAYERS.volume,
      nodeImage: IMAGE,
      images: ["app:1", "db:1"],
      sizeBytes: 700,
      clusters: [],
    },
  ]);
  expect([await kindred.deleteImageCache(NAME), await kindred.deleteImageCache(NAME)]).toEqual([true, false]);
  expect(await provider.volumes.list({}, {})).toEqual([]);
});

test("a cache stays for a stopped cluster and a pruned one, until its data is gone", async () => {
  const { provider, kindred } = await engineWithCache();
  const node = await addStoppedNode(provider);
  await expect(kindred.deleteImageCache(NAME)).rejects.toMatchObject(IN_USE);
  await provider.containers.remove(node.id, {});
  await expect(kindred.deleteImageCache(NAME)).rejects.toMatchObject(IN_USE);
  expect(await kindred.imageCaches()).toMatchObject([{ sizeBytes: 700, clusters: ["dev"] }]);
  await provider.volumes.remove("data", {});
  expect(await kindred.deleteImageCache(NAME)).toBe(true);
});

test("a cache stays while a create is filling it", async () => {
  const { provider, kindred } = await engineWithCache();
  const mounts = [{ type: "volume", name: LAYERS.volume, target: "/cache" }];
  await provider.containers.create(
    { name: "helper", image: IMAGE, labels: { "io.kindred.owner": "dev" }, mounts },
    {},
  );
  await expect(kindred.deleteImageCache(NAME)).rejects.toMatchObject(IN_USE);
});
