import { once } from "node:events";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { inNode } from "../../src/cluster-checks.ts";
import { startDatabase } from "../../src/databases.ts";
import { derivedNodeImage, engineContents, KINDRED_BIN, useCluster } from "../../src/index.ts";
import {
  componentVersions,
  expectVersion,
  LONG,
  NEW,
  OLD,
  placeOf,
  PREVIOUS_IMAGE,
  UPGRADE,
} from "../suites/upgrade.ts";

const NODE = "control-plane";
const cluster = useCluster({ name: "rising", image: PREVIOUS_IMAGE });
let database, place, contents, etcd;

async function expectAllKept() {
  expect(await database.run("cat /data/row")).toBe("kept");
  expect(await inNode(cluster, NODE, "cat /etc/mine")).toBe("mine");
  expect(await placeOf(cluster, [NODE])).toEqual(place);
  const { containers, volumes } = await engineContents(cluster.provider);
  expect([containers, volumes.length]).toEqual([contents.containers, contents.volumes.length]);
}

beforeAll(async () => {
  database = await startDatabase(cluster, `rising-${NODE}`);
  await database.run("printf kept >/data/row");
  await inNode(cluster, NODE, "printf mine >/etc/mine");
  await cluster.kindred(["create", "port", "8091:30091"]);
  await cluster.kindred(["create", "checkpoint", "before", "--wait", "0s"]);
  place = await placeOf(cluster, [NODE]);
  contents = await engineContents(cluster.provider);
  etcd = await componentVersions(cluster, /\/etcd:/);
});

test("a skipped minor version is refused with the steps, before any pull", async () => {
  const far = ["upgrade", "cluster", "--kubernetes-version", "1.36"];
  const { exitCode, stderr } = await cluster.kindred(far, { reject: false });
  expect([exitCode, stderr.match(/--kubernetes-version 1\.3\d/g)?.length]).toEqual([1, 3]);
});

test.runIf(cluster.provider === "docker")("a node whose new kubelet fails is put back", LONG, async () => {
  const kubelet = "#!/bin/sh\necho 'Error: this kubelet is broken' >&2\nexit 1\n";
  const image = await derivedNodeImage("lab.test/node:broken", { "/usr/bin/kubelet": kubelet });
  const { exitCode, stderr } = await cluster.kindred(["upgrade", "cluster", "--image", image], {
    reject: false,
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("this kubelet is broken")]);
  expect(stderr).not.toContain("Could not clean up");
  await expectVersion(cluster, OLD);
  await expectAllKept();
  await cluster.engine(["rmi", image]);
});

test("an upgrade that is killed is finished by repeating it, and keeps everything", LONG, async () => {
  const child = execa(process.execPath, [KINDRED_BIN, ...UPGRADE, "--name", cluster.name], {
    env: cluster.env,
    reject: false,
  });
  // The former container is set aside while its successor is made.
  await expect
    .poll(async () => (await engineContents(cluster.provider)).containers, {
      timeout: 300_000,
      interval: 100,
    })
    .toContain(`rising-${NODE}.replaced`);
  child.kill("SIGKILL");
  await once(child, "close");

  expect((await cluster.kindred(UPGRADE)).stderr).toContain(`now runs Kubernetes ${NEW}`);
  await expectVersion(cluster, NEW);
  expect(await componentVersions(cluster, /\/etcd:/)).not.toEqual(etcd);
  await expectAllKept();
  expect((await cluster.kindred(UPGRADE)).stderr).toContain("already runs");
});

test("afterwards a downgrade and an older checkpoint are refused", async () => {
  const back = await cluster.kindred(["upgrade", "cluster", "--image", PREVIOUS_IMAGE], { reject: false });
  expect([back.exitCode, back.stderr]).toEqual([1, expect.stringContaining("cannot be downgraded")]);
  const rewind = await cluster.kindred(["rewind", "cluster"], { reject: false });
  expect([rewind.exitCode, rewind.stderr]).toEqual([1, expect.stringContaining("upgrade")]);
});

test("the former image can be removed, and the cluster restarts without it", LONG, async () => {
  await cluster.engine(["rmi", PREVIOUS_IMAGE]);
  await cluster.kindred(["stop", "cluster"]);
  await cluster.kindred(["start", "cluster", "--ready"]);
  await expectVersion(cluster, NEW);
  await expectAllKept();
});
