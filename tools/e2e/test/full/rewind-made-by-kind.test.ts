import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { inLab, kind, KINDRED_BIN, program, testCluster } from "../../src/index.ts";
import { inKeeper } from "../../src/cluster-checks.ts";
import { pathWithout } from "../../src/transports.ts";
import { rewindTests } from "../suites/rewind.ts";

describe.runIf(inLab)("on a cluster that kind made (lab only)", () => {
  const cluster = testCluster({ name: "theirs" });
  const create = [
    "create",
    "cluster",
    "--name",
    cluster.name,
    "--config",
    process.env.LAB_KIND_CONFIG,
    "--wait=2m",
  ];
  beforeAll(() => kind(create, { env: cluster.env }));
  afterAll(() => cluster.delete());
  const { expectAsAtCheckpoint } = rewindTests(cluster);

  test("a checkpoint outlives a stop, and needs only the engine's socket", async () => {
    await inKeeper(cluster, "echo later >/data/file");
    await cluster.kindred(["stop", "cluster"]);
    expect((await cluster.kindred(["rewind", "cluster"], { reject: false })).stderr).toContain(
      "is not running",
    );
    await cluster.kindred(["start", "cluster", "--ready"]);
    // In a network namespace of its own, it has no route to the nodes or to their published ports.
    const isolated = program("unshare", "--net", process.execPath, KINDRED_BIN);
    const env = { ...cluster.env, PATH: pathWithout("docker", "podman", "nerdctl") };
    await expectAsAtCheckpoint(await isolated(["rewind", "cluster", "--name", cluster.name, "-v1"], { env }));
  });
});
