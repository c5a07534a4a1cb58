import { expect, test } from "vitest";
import { eventually, scratchDirectory, useCluster } from "../../src/index.ts";
import {
  containersOf,
  expectDns,
  expectHealthyEtcd,
  expectNewDeploymentAvailable,
  namesOf,
} from "../../src/cluster-checks.ts";

const cluster = useCluster({
  name: "grow",
  args: ["--control-planes", "2"],
  ready: false,
  env: { XDG_DATA_HOME: scratchDirectory() },
});
const named = (...nodes: string[]) => nodes.map((node) => `${cluster.name}-${node}`);
const ALL = ["control-plane", "control-plane2", "control-plane3"];

test("control planes are added, restored and removed", { timeout: 900_000 }, async () => {
  // A third control plane joins etcd.
  const { stdout } = await cluster.kindred(["create", "node", "--role", "control-plane", "--ready"]);
  expect([stdout]).toEqual(named("control-plane3"));
  await expectHealthyEtcd(cluster, ALL);

  // Three control planes are restored from a snapshot.
  await eventually(() =>
    cluster.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "earlier" } }),
  );
  await cluster.kindred(["create", "snapshot", "trio"]);
  await cluster.delete();
  await cluster.kindred(["create", "cluster", "--from-snapshot", "trio", "--ready"]);
  await expectHealthyEtcd(cluster, ALL);
  expect(await namesOf(cluster, "configmaps")).toContain("earlier");
  await expectDns(cluster, named("control-plane3")[0]);

  // The first control plane can be removed, and then one that is dead.
  await cluster.kindred(["delete", "node", ...named("control-plane")]);
  await expectHealthyEtcd(cluster, ALL.slice(1));
  await cluster.kindred(["create", "node", "--role", "control-plane"]);
  await expectHealthyEtcd(cluster, ALL);

  await cluster.engine(["kill", ...named("control-plane2")]);
  await cluster.kindred(["delete", "node", ...named("control-plane2")]);
  await expectHealthyEtcd(cluster, ["control-plane", "control-plane3"]);
  expect(await namesOf(cluster, "nodes")).toEqual(named("control-plane", "control-plane3"));
  expect(await containersOf(cluster)).toEqual(
    named("control-plane", "control-plane3", "external-load-balancer"),
  );
  await expectNewDeploymentAvailable(cluster, "afterwards");
});
