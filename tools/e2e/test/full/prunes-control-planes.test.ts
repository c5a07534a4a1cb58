import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { engineContents, eventually, lines, useCluster } from "../../src/index.ts";
import { expectHealthyEtcd, inNode } from "../../src/cluster-checks.ts";

/** On cgroup v1, runc freezes a pod's container as it starts it, and a node with a frozen process cannot be killed. */
const THAW = `pkill -STOP -x 'kubelet|containerd|containerd-shim'
  pkill -KILL -x runc || true
  echo THAWED | find /sys/fs/cgroup -name freezer.state -path '*/kubelet*' -exec tee {} + || true`;

const cluster = useCluster({
  name: "pair",
  args: ["--control-planes", "2", "--registry=5077"],
  ready: false,
});

test("after a power cut and a prune, the control planes come back with their balancer and registry", async () => {
  await eventually(() => cluster.kubectl(["create", "configmap", "precious"]));
  const { containers, volumes } = await engineContents();
  const kubeconfig = readFileSync(cluster.kubeconfig, "utf8");
  for (const node of ["control-plane", "control-plane2"]) await inNode(cluster, node, THAW);
  await cluster.engine(["kill", ...lines(await cluster.engine(["ps", "--quiet"]))]);
  await eventually(async () => {
    await cluster.engine(["system", "prune", "--force"]);
    expect((await engineContents()).containers).toEqual([]);
  });

  await cluster.kindred(["start", "cluster"]);
  await expectHealthyEtcd(cluster, ["control-plane", "control-plane2"]);
  expect(await eventually(() => cluster.get("configmap", "precious"))).toMatchObject({ kind: "ConfigMap" });
  expect(readFileSync(cluster.kubeconfig, "utf8")).toBe(kubeconfig);
  expect((await fetch("http://127.0.0.1:5077/v2/")).status).toBe(200);
  const after = await engineContents();
  expect([after.containers, after.volumes.length]).toEqual([containers, volumes.length]);
});
