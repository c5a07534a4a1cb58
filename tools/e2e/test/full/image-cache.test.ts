// The tests go on from each other.
import { expect, test } from "vitest";
import { inNode, unnamed } from "../../src/cluster-checks.ts";
import { engineContents, NODE_IMAGE, testCluster } from "../../src/index.ts";
import { buildApp, DANGLING_LINKS } from "../suites/app-image.ts";

const provider = process.env.E2E_PROVIDER ?? "docker";
const APP = "own.test/app:1";
const cluster = testCluster({
  name: "cached",
  provider,
  extensions: { images: [APP] },
  args: ["--image-cache"],
});
const caches = async () => JSON.parse((await unnamed(cluster, ["get", "image-caches", "-o", "json"])).stdout);
const noteOfApp = (node = "control-plane") =>
  cluster.runPod("cat /note", { image: APP, node: `cached-${node}` });
const onNode = (script) => inNode(cluster, "control-plane", script);

async function expectSharedLayers(node = "control-plane") {
  expect(await noteOfApp(node)).toBe("first");
  expect(await inNode(cluster, node, DANGLING_LINKS)).toBe("");
  expect(parseInt(await inNode(cluster, node, "du -sxm /var/lib/containerd"))).toBeLessThan(20);
}

async function expectDeleteRefused() {
  expect(await unnamed(cluster, ["delete", "image-cache"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is used by cluster "cached"'),
  });
}

test("the first cluster fills the cache, and its node keeps no layer of its own", async () => {
  await buildApp(provider, APP, "first");
  const { stderr } = await cluster.create();
  expect(stderr).toContain("✓ Filling the image cache");
  await expectSharedLayers();
  expect(await caches()).toMatchObject([{ nodeImage: NODE_IMAGE, images: [APP], clusters: ["cached"] }]);
  await expectDeleteRefused();
});

test("a new node uses it as it is, and removing an image there leaves it whole", async () => {
  expect((await cluster.kindred(["create", "node"])).stderr).not.toContain("image cache");
  await expectSharedLayers("worker");
  await cluster.kubectl(["delete", "pods", "--all"]);
  await inNode(cluster, "worker", `crictl rmi ${APP}`);
  await cluster.kindred(["delete", "node", "cached-worker", "--force"]);
  await expectSharedLayers();
  await cluster.kindred(["create", "snapshot", "cached"]);
});

test("it is kept for a pruned cluster, and made again if it is removed all the same", async () => {
  await cluster.kindred(["stop", "cluster"]);
  await expectDeleteRefused();
  await cluster.engine(["container", "prune", "--force"]);
  await expectDeleteRefused();
  await cluster.engine(["volume", "rm", (await caches())[0].volume]);
  expect((await cluster.kindred(["start", "cluster"])).stderr).toContain("Making the image cache again");
  await expectSharedLayers();
});

test("a node forgets an image whose layers cannot be made again, and can load it anew", async () => {
  await cluster.kindred(["stop", "cluster"]);
  await buildApp(provider, APP, "second");
  const mount = `--volume=${(await caches())[0].volume}:/cache`;
  await cluster.engine(["run", "--rm", mount, "--entrypoint=sh", NODE_IMAGE, "-c", "rm -r /cache/*"]);
  expect((await cluster.kindred(["start", "cluster"])).stderr).toContain(`no longer has ${APP}`);
  await cluster.kindred(["load", "docker-image", APP]);
  expect([await noteOfApp(), await onNode(DANGLING_LINKS)]).toEqual(["second", ""]);
});

test("it outlives the cluster until it is deleted, and a snapshot restores without it", async () => {
  await cluster.delete();
  const [{ name, clusters }] = await caches();
  expect(clusters).toEqual([]);
  expect(await unnamed(cluster, ["delete", "image-cache", name])).toMatchObject({ exitCode: 0 });
  expect(await engineContents(provider)).toEqual({ containers: [], volumes: [] });

  await using restored = cluster;
  await restored.kindred(["create", "cluster", "--from-snapshot", "cached"]);
  expect([await noteOfApp(), await onNode(DANGLING_LINKS), await caches()]).toEqual(["first", "", []]);
});
