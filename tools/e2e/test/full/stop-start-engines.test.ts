import { beforeAll, describe, expect, test } from "vitest";
import { engineContents, inLab, scratchDirectory, useCluster } from "../../src/index.ts";
import {
  cutPower,
  expectDns,
  expectNewDeploymentAvailable,
  inKeeper,
  namesOf,
  startKeeper,
  stateOf,
} from "../../src/cluster-checks.ts";

// Only the lab is sure to have these engines.
describe.runIf(inLab).each(["podman", "nerdctl"])("on %s", (provider) => {
  const cluster = useCluster({ name: "kept", provider, env: { XDG_DATA_HOME: scratchDirectory() } });

  beforeAll(async () => {
    await startKeeper(cluster);
    await inKeeper(cluster, "echo first > /data/note");
  });

  test("a cluster comes back from a stop and from a power cut", async () => {
    await cluster.kindred(["stop", "cluster"]);
    expect(await stateOf(cluster)).toBe("stopped");
    await cluster.kindred(["start", "cluster", "--ready"]);
    await expectDns(cluster);

    await cutPower(cluster);
    await cluster.kindred(["start", "cluster", "--ready"]);
    await expectNewDeploymentAvailable(cluster, "afterwards");
    expect(await inKeeper(cluster, "cat /data/note")).toBe("first");
  });

  test("a worker is added and removed", async () => {
    const before = await engineContents(provider);
    const { stdout: worker } = await cluster.kindred(["create", "node", "--ready"]);
    await expectDns(cluster, worker);
    await cluster.kindred(["delete", "node", worker]);
    expect(await namesOf(cluster, "nodes")).toEqual(["kept-control-plane"]);
    expect(await engineContents(provider)).toEqual(before);
  });

  test("a snapshot is restored", async () => {
    await cluster.kindred(["create", "snapshot", "base"]);
    await inKeeper(cluster, "echo second > /data/note");
    await cluster.delete();
    await cluster.kindred(["create", "cluster", "--from-snapshot", "base", "--ready"]);
    await expectDns(cluster);
    expect(await inKeeper(cluster, "cat /data/note")).toBe("first");
  });
});
