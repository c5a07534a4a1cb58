// A node's /var links to its image's blobs. The tests go on from each other.
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { inNode } from "../../src/cluster-checks.ts";
import { docker, kind, NODE_IMAGE, scratchDirectory, testCluster } from "../../src/index.ts";
import { buildApp, DANGLING_LINKS } from "../suites/app-image.ts";
import { build } from "../suites/build.ts";

const [MOVING, KEPT, LOST, LOADED] = ["node", "kept", "lost", "loaded"].map((name) => `own.test/${name}:1`);
const cluster = testCluster({ name: "linked", image: MOVING });
const onNode = (script) => inNode(cluster, "control-plane", script);
const noteOf = (image) => cluster.runPod("cat /note", { image });
const idOf = async (image) => (await docker(["image", "inspect", "--format={{.Id}}", image])).stdout;

async function nameNodeImageWith(app) {
  await buildApp("docker", app, `in ${app}`);
  await build("docker", ["--from", NODE_IMAGE, "--image", MOVING, "--preload", app]);
  return idOf(MOVING);
}

async function prune() {
  await cluster.kindred(["stop", "cluster"]);
  await docker(["container", "prune", "--force"]);
}

afterAll(() => cluster.delete());

test("kind's load, a removal, an export and the logs work as with copies", async () => {
  await nameNodeImageWith(KEPT);
  await cluster.create();
  expect(parseInt(await onNode("du -sxm /var/lib/containerd/*.content"))).toBeLessThan(5);
  await buildApp("docker", LOADED, "loaded");
  await kind(["load", "docker-image", LOADED, "--name", cluster.name]);
  expect(await noteOf(LOADED)).toBe("loaded");
  await onNode("crictl rmi $(ctr -n k8s.io images ls -q | grep local-path-helper:)");
  expect(await onNode(`ctr -n k8s.io images export - ${KEPT} | wc -c`).then(Number)).toBeGreaterThan(
    3 * 2 ** 20,
  );
  await cluster.kindred(["export", "logs", join(scratchDirectory(), "logs")]);
});

test("a node that is made again on another image keeps what only the former one had", async () => {
  const former = await idOf(MOVING);
  await prune();
  await nameNodeImageWith(LOST);
  await cluster.kindred(["start", "cluster"]);
  await docker(["rmi", former]);
  expect(await onNode("find /var/lib/containerd/*/blobs -type l")).toBe("");
  expect([await noteOf(KEPT), await noteOf(LOST)]).toEqual([`in ${KEPT}`, `in ${LOST}`]);
});

test("if the former image is gone, the node says which images went with it", async () => {
  await cluster.delete();
  await cluster.create();
  await prune();
  await docker(["rmi", MOVING]);
  await docker(["tag", NODE_IMAGE, MOVING]);
  expect((await cluster.kindred(["start", "cluster"])).stderr).toContain(`no longer has ${LOST}`);
  await cluster.kindred(["load", "docker-image", LOST]);
  expect([await noteOf(LOST), await onNode(DANGLING_LINKS)]).toEqual([`in ${LOST}`, ""]);
});

test("a node with a mount in /var gets the image's own /var beneath it", async () => {
  await cluster.delete();
  const extraMounts = [{ hostPath: scratchDirectory(), containerPath: "/var/run/mine" }];
  const config = { nodes: [{ role: "control-plane", extraMounts }] };
  await using mounted = testCluster({ name: "mounted", config, ready: false });
  await mounted.create();
  expect(await inNode(mounted, "control-plane", "readlink /var/run; mountpoint -q /run/mine")).toBe("/run");
});
