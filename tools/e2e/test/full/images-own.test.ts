// `images` and `caCertificates` of the Extensions document, on one cluster.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildNote, imageNames, readNote } from "../../src/images.ts";
import { docker, scratchDirectory, testCluster } from "../../src/index.ts";
import { privateCa, startTlsRegistry } from "../../src/private-ca.ts";
import { pullsOn } from "../../src/pulls.ts";

const HOSTS = ["direct.test", "cached.test"];
const [ca, stranger] = await Promise.all([privateCa(HOSTS), privateCa(["stranger.test"])]);
const archive = join(scratchDirectory(), "more.tar");
const cluster = testCluster({
  name: "own",
  extensions: {
    images: ["app:dev", archive],
    caCertificates: [ca.derPath],
    registry: { mirrors: ["https://cached.test:5000"] },
  },
  env: { XDG_DATA_HOME: scratchDirectory() },
});
const pulls = pullsOn(cluster);
const [FIRST, ADDED] = ["own-control-plane", "own-worker"];
const listed = async () => JSON.parse((await cluster.kindred(["get", "images", "-o", "json"])).stdout);
let removeRegistry;

beforeAll(async () => {
  await docker(["network", "create", "kind", "--subnet=172.30.0.0/16"]);
  removeRegistry = await startTlsRegistry(ca, HOSTS);
  for (const tag of ["app:dev", "app:latest", "more:1"]) await buildNote(docker, tag, tag);
  await docker(["save", "--output", archive, "more:1"]);
  await cluster.create();
  await cluster.kindred(["load", "docker-image", "app"]);
  expect((await cluster.kindred(["create", "node", "--ready"])).stderr).not.toContain("did not get");
});
afterAll(() => cluster.delete());

test("the config's images, and one loaded later, run on a node that was added", async () => {
  const images = ["app:dev", "more:1", "app:latest"];
  expect(await Promise.all(images.map((image) => readNote(cluster, image)))).toEqual(images);
  expect(await listed()).toContainEqual({
    name: "docker.io/library/more:1",
    id: (await docker(["inspect", "--format={{.Id}}", "more:1"])).stdout,
    sizeBytes: expect.any(Number),
    nodes: [FIRST, ADDED],
  });
});

test("deleting an image leaves its other tags, and other nodes' if asked", async () => {
  for (const tag of ["gone:1", "gone:2"]) await docker(["tag", "app:dev", tag]);
  await buildNote(docker, "alone:1", "alone");
  await cluster.kindred(["load", "docker-image", "gone:1", "gone:2", "alone:1"]);
  const { stderr } = await cluster.kindred(["delete", "image", "gone:1", "alone:1", "never:1"]);
  expect(stderr).toBe('Deleted image "gone:1"\nDeleted image "alone:1"\nNo node has image "never:1"');
  await cluster.kindred(["delete", "image", "gone:2", "--nodes", FIRST]);

  const { stdout } = await cluster.kindred(["get", "images"]);
  expect(stdout.match(/^\S*(gone|alone).*/gm)).toEqual([
    expect.stringMatching(/gone:2 +[\da-f]{12} +[\d.]+ MB +worker$/),
  ]);
  expect(stdout).toMatch(/app:dev .* all$/m);
  expect(await imageNames(cluster)).not.toContain(
    (await docker(["inspect", "--format={{.Id}}", "alone:1"])).stdout,
  );
});

test("each node pulls from a registry under the CA, directly and through a cache", async () => {
  for (const node of [FIRST, ADDED]) await pulls.succeeds({ node, image: "direct.test:5000/app:1" });
  await pulls.succeeds({ node: ADDED, image: "cached.test:5000/app:1" });
  const { stdout: cache } = await docker(["ps", "--quiet", "--filter=name=kindred-cache"]);
  const { stdout } = await docker(["exec", cache, "ls", "/var/lib/registry/docker/registry/v2/repositories"]);
  expect(stdout).toBe("app");
});

test("a pull under another CA fails, and doctor names the setting", async ({ onTestFinished }) => {
  await removeRegistry();
  const removeStranger = await startTlsRegistry(stranger, ["stranger.test"]);
  onTestFinished(async () => {
    await removeStranger();
    removeRegistry = await startTlsRegistry(ca, HOSTS);
  });
  const image = "stranger.test:5000/app:1";
  await cluster.kubectl(["run", "waiting", "--image", image]);
  await expect
    .poll(async () => (await cluster.kindred(["doctor"], { reject: false })).stdout, { timeout: 60_000 })
    .toMatch(/default\/waiting cannot pull stranger.test:5000\/app:1.*unknown\s+authority.*caCertificates/s);

  const { stdout } = await cluster.kindred(["doctor", "credentials", image], { reject: false });
  expect(stdout).toMatch(/does not trust the registry.*caCertificates/s);
  expect(stdout).not.toContain("credentialProviders");
  await cluster.kubectl(["delete", "pod", "waiting", "--now"]);
  expect((await cluster.kindred(["status"])).stdout).not.toContain("caCertificates");
});
