import { expect, test } from "vitest";
import { expectHealthyEtcd, namesOf } from "../../src/cluster-checks.ts";
import { startDatabase } from "../../src/databases.ts";
import { useCluster } from "../../src/index.ts";
import {
  componentVersions,
  expectVersion,
  kubeletVersions,
  LONG,
  NEW,
  OLD,
  placeOf,
  PREVIOUS_IMAGE,
  startWriter,
  UPGRADE,
} from "../suites/upgrade.ts";

const CONTROL_PLANES = ["control-plane", "control-plane2", "control-plane3"];

const cluster = useCluster({
  name: "rolling",
  image: PREVIOUS_IMAGE,
  args: ["--control-planes", "3", "--workers", "1"],
});

test(
  "the control planes and then the worker are upgraded, while the API takes every write",
  LONG,
  async () => {
    const database = await startDatabase(cluster, "rolling-worker");
    await database.run("printf kept >/data/row");
    const place = await placeOf(cluster, [...CONTROL_PLANES, "worker"]);
    const stopWriter = startWriter(cluster);

    const { stderr } = await cluster.kindred([...UPGRADE, "--control-plane-only"]);
    expect(Object.values(await kubeletVersions(cluster))).toEqual([NEW, NEW, NEW, OLD]);
    expect(await componentVersions(cluster, /\/kube-proxy/)).toEqual([OLD]);
    await cluster.kindred(UPGRADE);

    const { acknowledged, outages } = await stopWriter();
    expect.soft(outages, stderr).toEqual([]);
    expect(acknowledged.length).toBeGreaterThan(50);
    expect(await namesOf(cluster, "configmaps")).toEqual(expect.arrayContaining(acknowledged));
    await expectVersion(cluster, NEW);
    await expectHealthyEtcd(cluster, CONTROL_PLANES);
    expect(await componentVersions(cluster, /\/etcd:/)).toHaveLength(1);
    expect(await database.run("cat /data/row")).toBe("kept");
    expect(await placeOf(cluster, [...CONTROL_PLANES, "worker"])).toEqual(place);
  },
);
