// What the last release stored must still open. The tests go on from each other.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectDns, inKeeper, namesOf, startKeeper } from "../../src/cluster-checks.ts";
import { NODE_IMAGE, program, scratchDirectory, testCluster } from "../../src/index.ts";

/** The path of bin/kindred.js in a built checkout of the last release. */
const RELEASED = process.env.E2E_RELEASED_KINDRED;

describe.skipIf(!RELEASED)("what the last release made", () => {
  const cluster = testCluster({ name: "aged", env: { XDG_DATA_HOME: scratchDirectory() } });
  const released = (...args) =>
    program(process.execPath, RELEASED)([...args, "--name", cluster.name], { env: cluster.env });

  async function expectState(note, ...configMaps) {
    expect(await inKeeper(cluster, "cat /data/note")).toBe(note);
    expect(await namesOf(cluster, "configmaps")).toEqual([...configMaps, "kube-root-ca.crt"]);
  }

  async function write(note) {
    await inKeeper(cluster, `echo ${note} >/data/note`);
    await cluster.kubectl(["create", "configmap", note]);
  }

  beforeAll(async () => {
    await released("create", "cluster", "--image", NODE_IMAGE, "--ready");
    await startKeeper(cluster);
    await write("a");
    await released("create", "checkpoint", "first");
    await write("b");
    await released("create", "snapshot", "second");
    await write("c");
    await released("stop", "cluster");
  });
  afterAll(() => cluster.delete());

  test("its cluster starts", async () => {
    await cluster.kindred(["start", "cluster", "--ready"]);
    await expectState("c", "a", "b", "c");
  });

  test("its checkpoint is rewound to", async () => {
    await cluster.kindred(["rewind", "cluster", "--to", "first"]);
    await expectState("a", "a");
  });

  test("its cluster outlives a prune, and grows", async () => {
    await cluster.kindred(["stop", "cluster"]);
    await cluster.engine(["container", "prune", "--force"]);
    await cluster.kindred(["start", "cluster"]);
    const { stdout: node } = await cluster.kindred(["create", "node", "--ready"]);
    await expectDns(cluster, node);
    await expectState("a", "a");
  });

  test("its snapshot is restored, with the checkpoint", async () => {
    await cluster.delete();
    await cluster.kindred(["create", "cluster", "--from-snapshot", "second", "--ready"]);
    await expectState("b", "a", "b");
    await expectDns(cluster);
    await cluster.kindred(["rewind", "cluster", "--to", "first"]);
    await expectState("a", "a");
  });
});
