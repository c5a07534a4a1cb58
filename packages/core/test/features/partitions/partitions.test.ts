import { expect, test } from "vitest";
import { keepPartitionRecords } from "../../world/partitions.ts";
import { failureOf, NODE, world } from "../../world/world.ts";

async function clusterOf(options) {
  const made = await world();
  await made.create(options);
  const records = keepPartitionRecords(made.provider);
  const withRules = () => [...records.keys()].sort();
  const isMarked = async () =>
    (await made.provider.volumes.list({ "io.kindred.partitioned.v1": "" }, {})).length > 0;
  return Object.assign(made, { withRules, isMarked });
}

test("a partition is listed and shown, gives up a node to a later one, and is deleted without a trace", async () => {
  const { cluster, withRules, isMarked } = await clusterOf({ workers: 2 });
  await cluster.partition(["worker2", "dev-worker", "worker2"]);
  await cluster.partition(["worker2"], { loss: 12.5 });
  expect(await cluster.partitions()).toEqual([
    { nodes: ["dev-worker"], loss: 100 },
    { nodes: ["dev-worker2"], loss: 12.5 },
  ]);
  const { ok, checks } = await cluster.status();
  expect([ok, checks.filter(({ id }) => id === "partition").length]).toEqual([true, 2]);

  expect([await cluster.deletePartition({ nodes: ["worker"] }), withRules()]).toEqual([
    ["dev-worker"],
    ["dev-worker2"],
  ]);
  expect([await cluster.deletePartition(), await cluster.deletePartition()]).toEqual([["dev-worker2"], []]);
  expect([withRules(), await isMarked()]).toEqual([[], false]);
});

test("what cannot be a partition is refused, and changes nothing", async () => {
  const { cluster, withRules, isMarked } = await clusterOf({ controlPlanes: 2 });
  const failures = [
    await failureOf(cluster.partition([])),
    await failureOf(cluster.partition([NODE], { loss: 0 })),
    await failureOf(cluster.partition([NODE], { loss: NaN })),
    await failureOf(cluster.partition([NODE, `${NODE}2`])),
    await failureOf(cluster.partition(["worker"])),
    await failureOf(cluster.partition(["external-load-balancer"])),
  ];
  const codes = [...Array(4).fill("INVALID_ARGUMENT"), "NODE_NOT_FOUND", "NOT_A_NODE"];
  expect([failures.map(({ code }) => code), withRules(), await isMarked()]).toEqual([codes, [], false]);
});

test("a partition that fails halfway is undone", async () => {
  const made = await clusterOf({ workers: 2 });
  made.beforeExec = (text, node) => {
    if (node === "dev-worker2" && text.includes("*mangle")) throw new Error("no such table");
  };
  await expect(made.cluster.partition(["worker", "worker2"])).rejects.toThrow("no such table");
  expect([made.withRules(), await made.isMarked()]).toEqual([[], false]);
});

test("a new node joins the side of the control plane, and a restart of that heals the partition", async () => {
  const { cluster, withRules, isMarked } = await clusterOf({ workers: 1 });
  await cluster.partition([NODE]);
  await cluster.addNode();
  expect([await cluster.partitions(), withRules()]).toEqual([
    [{ nodes: [NODE, "dev-worker2"], loss: 100 }],
    ["dev-worker"],
  ]);
  await cluster.removeNode("worker2");
  expect(await cluster.partitions()).toEqual([{ nodes: [NODE], loss: 100 }]);
  await cluster.stopNode(NODE);
  await cluster.startNode(NODE);
  expect([await cluster.partitions(), withRules(), await isMarked()]).toEqual([[], [], false]);
});

test("while a control plane is cut off, no other can join, and nothing is removed through it", async () => {
  const made = await clusterOf({ controlPlanes: 3, workers: 1 });
  const before = await made.containers();
  await made.cluster.partition([NODE]);
  await expect(made.cluster.addNode({ role: "control-plane" })).rejects.toMatchObject({
    code: "PARTITIONED",
  });
  await expect(made.cluster.removeNode("worker")).rejects.toMatchObject({ code: "PARTITIONED" });
  expect([await made.containers(), made.withRules()]).toEqual([before, [NODE]]);
});

test("a partitioned cluster is not updated", async () => {
  const { cluster } = await clusterOf({ workers: 1 });
  await cluster.partition(["worker"]);
  await expect(cluster.update({ workers: 2 })).rejects.toMatchObject({ code: "PARTITIONED" });
});

test("a cluster that was never partitioned is not asked about partitions", async () => {
  const { cluster, ran } = await clusterOf({ workers: 1 });
  await cluster.status();
  await cluster.start();
  expect(ran(/kindred-partitions/)).toEqual([]);
});
