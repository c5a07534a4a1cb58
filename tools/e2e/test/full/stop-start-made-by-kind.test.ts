import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { configFile, inLab, kind, NODE_IMAGE, scratchDirectory, testCluster } from "../../src/index.ts";
import { containersOf, expectDns, namesOf, stateOf, unnamed } from "../../src/cluster-checks.ts";

// Only the lab is sure to have kind.
describe.runIf(inLab)("on a cluster that kind made", () => {
  const cluster = testCluster({ name: "theirs", env: { XDG_DATA_HOME: scratchDirectory() } });
  const config = configFile({
    nodes: [{ role: "control-plane" }, { role: "worker" }, { role: "worker" }],
    containerdConfigPatches: ['[plugins."io.containerd.grpc.v1.cri"]\nrestrict_oom_score_adj = true'],
  });
  beforeAll(() =>
    kind(
      [
        "create",
        "cluster",
        "--name",
        cluster.name,
        "--image",
        NODE_IMAGE,
        "--config",
        config,
        "--wait",
        "2m",
      ],
      { env: cluster.env },
    ),
  );
  afterAll(() => cluster.delete());

  test.each([["node"], ["snapshot", "base"]])("create %s says why it cannot", async (...args) => {
    const { exitCode, stderr } = await cluster.kindred(["create", ...args], { reject: false });
    expect(exitCode).toBe(1);
    expect(stderr).toContain("was made by kind, which keeps no record of its config");
    expect((await unnamed(cluster, ["get", "snapshots", "-o", "json"])).stdout).toBe("[]");
  });

  test("a node is removed", async () => {
    await cluster.kindred(["delete", "node", "theirs-worker2"]);
    expect(await namesOf(cluster, "nodes")).toEqual(["theirs-control-plane", "theirs-worker"]);
    expect(await containersOf(cluster)).toEqual(["theirs-control-plane", "theirs-worker"]);
  });

  test("stop and start work", async () => {
    await cluster.kindred(["stop", "cluster"]);
    expect(await stateOf(cluster)).toBe("stopped");
    await cluster.kindred(["start", "cluster", "--ready"]);
    await expectDns(cluster);
  });
});
