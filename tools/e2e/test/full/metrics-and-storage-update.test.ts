import { expect, test } from "vitest";
import { engineContents, useCluster } from "../../src/index.ts";
import { inNode, namesOf } from "../../src/cluster-checks.ts";
import { expectMeasured } from "../../src/metrics.ts";
import { inWriter, sharedClaim, writerOn } from "../../src/shared-storage.ts";

const cluster = useCluster({ name: "later" });
const OFF = ["update", "cluster", "--no-metrics", "--no-shared-storage"];

test("an update turns both on", async () => {
  await cluster.kindred(["update", "cluster", "--metrics", "--shared-storage", "--ready"]);
  await expectMeasured(cluster, ["control-plane"]);
  await cluster.apply(sharedClaim("files"), writerOn(cluster, "control-plane"));
  expect(await inWriter(cluster, "control-plane", "echo kept > note; cat note")).toBe("kept");
});

test("both outlast a stop and a start", async () => {
  await cluster.kindred(["stop", "cluster"]);
  await cluster.kindred(["start", "cluster", "--ready"]);
  await expectMeasured(cluster, ["control-plane"]);
  expect(await inWriter(cluster, "control-plane", "cat note")).toBe("kept");
  expect((await cluster.kindred(["status"])).stdout).toContain("StorageClass shared runs");
});

test("it refuses to lose a claim's files, or any others", async () => {
  await inNode(cluster, "control-plane", "touch /shared-storage/loose");
  await expect(cluster.kindred(OFF)).rejects.toThrow(/the claim default\/files.*\/shared-storage\/loose/s);
  expect(await inWriter(cluster, "control-plane", "cat note")).toBe("kept");
});

test("forced, it turns both off and leaves nothing of them", async () => {
  await cluster.kindred([...OFF, "--force"]);
  expect((await cluster.kubectl(["api-resources"])).stdout).not.toContain("NodeMetrics");
  expect(await namesOf(cluster, "storageclass,pv,pvc")).toEqual(["standard"]);
  expect((await cluster.kubectl(["get", "deployments", "--all-namespaces"])).stdout).not.toContain("metrics");
  expect((await engineContents(cluster.provider)).volumes.join()).not.toContain("shared-storage");
});
