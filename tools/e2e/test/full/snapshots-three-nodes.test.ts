import { beforeEach, expect, onTestFinished, test } from "vitest";
import { scratchDirectory, useCluster } from "../../src/index.ts";
import { INSPECT_LAYERS, loadLayeredImage } from "../../src/layered-image.ts";
import {
  containersOf,
  expectDns,
  expectNewDeploymentAvailable,
  inKeeper,
  inNode,
  namesOf,
  startKeeper,
} from "../../src/cluster-checks.ts";

const cluster = useCluster({
  name: "three",
  args: ["--workers", "2"],
  env: { XDG_DATA_HOME: scratchDirectory() },
});

// One test removes a worker.
beforeEach(async () => {
  if ((await containersOf(cluster)).length < 3) await cluster.kindred(["create", "node", "--ready"]);
});

test("three nodes are restored from one snapshot, again and again", async () => {
  const earlier = await loadLayeredImage(cluster, "earlier");
  // The next test deletes the other worker, which a volume would prevent.
  await startKeeper(cluster, { nodeSelector: { "kubernetes.io/hostname": `${cluster.name}-worker` } });
  await inKeeper(cluster, "echo first > /data/note");
  await cluster.kindred(["create", "snapshot", "base"]);

  for (const round of ["one", "two"]) {
    await loadLayeredImage(cluster, `later-${round}`);
    await cluster.kubectl(["create", "configmap", "later"]);
    await inKeeper(cluster, "echo second > /data/note");
    await cluster.delete();
    await cluster.kindred(["create", "cluster", "--from-snapshot", "base", "--ready"]);

    expect(await namesOf(cluster, "configmaps")).toEqual(["kube-root-ca.crt"]);
    expect(await inKeeper(cluster, "cat /data/note")).toBe("first");
    for (const worker of ["worker", "worker2"]) {
      const node = `${cluster.name}-${worker}`;
      await expectDns(cluster, node);
      expect(await cluster.runPod(INSPECT_LAYERS, { image: earlier, node })).toBe("new 2 12:34");
      expect(await inNode(cluster, worker, "crictl images")).not.toContain("later");
    }
  }
});

test("a node whose drain is blocked is kept and schedulable, unless it is forced out", async () => {
  const node = `${cluster.name}-worker2`;
  await expectNewDeploymentAvailable(cluster, "guarded", {
    nodeSelector: { "kubernetes.io/hostname": node },
  });
  await cluster.kubectl(["create", "pdb", "guarded", "--selector=app=guarded", "--min-available=1"]);
  onTestFinished(() => cluster.kubectl(["delete", "pdb,deployment", "guarded"]));

  const refused = await cluster.kindred(["delete", "node", node, "--drain-timeout", "3s"], { reject: false });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("disruption budget") });
  expect((await cluster.get("node", node)).spec.unschedulable).toBeUndefined();

  await cluster.kindred(["delete", "node", node, "--force"]);
  expect(await namesOf(cluster, "nodes")).not.toContain(node);
});
