import { expect, onTestFinished, test } from "vitest";
import { BUSYBOX_IMAGE, eventually, inLab, useCluster } from "../../src/index.ts";
import {
  addressesOf,
  cutPower,
  expectHealthyEtcd,
  expectNewDeploymentAvailable,
  stateOf,
} from "../../src/cluster-checks.ts";

const cluster = useCluster({ name: "trio", args: ["--control-planes", "3"], ready: false });
const CONTROL_PLANES = ["control-plane", "control-plane2", "control-plane3"];

const write = (name: string) => {
  const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata: { name } };
  const args = ["apply", "--validate=false", "--request-timeout=3s", "--filename=-"];
  return eventually(() => cluster.kubectl(args, { input: JSON.stringify(manifest) }));
};
/** Brings back any control plane that another test has killed. */
const startAll = () => cluster.kindred(["start", "cluster"]);

test("the kubeconfig keeps working when only the balancer restarts", async () => {
  await startAll();
  await cluster.engine(["restart", "--time=0", `${cluster.name}-external-load-balancer`]);
  expect((await write("after-balancer")).stdout).toContain("configmap/after-balancer");
});

test("three control planes survive a stop during which another container joins the network", async () => {
  await startAll();
  const addresses = await addressesOf(cluster, CONTROL_PLANES);
  await cluster.kindred(["stop", "cluster"]);
  expect(await stateOf(cluster)).toBe("stopped");

  const stranger = `${cluster.name}-stranger`;
  const network = inLab ? "kind" : cluster.name;
  onTestFinished(() => cluster.engine(["rm", "--force", stranger]));
  await cluster.engine([
    "run",
    "--detach",
    "--name",
    stranger,
    "--network",
    network,
    BUSYBOX_IMAGE,
    "sleep",
    "600",
  ]);

  await cluster.kindred(["start", "cluster"]);
  expect(await addressesOf(cluster, CONTROL_PLANES)).toEqual(addresses);
  const logs = ["logs", "--namespace=kube-system", "--selector=component=etcd", "--tail=-1"];
  const { stdout: etcdLog } = await eventually(() => cluster.kubectl(logs));
  expect(etcdLog).toContain("starting etcd server");
  expect(etcdLog).not.toContain("starting initial corruption check");
  await expectHealthyEtcd(cluster, CONTROL_PLANES);
  await expectNewDeploymentAvailable(cluster, "after-stop");
});

test.each(CONTROL_PLANES)("the API takes writes after %s is killed", async (node) => {
  await startAll();
  await expectHealthyEtcd(cluster, CONTROL_PLANES);
  await cluster.engine(["kill", `${cluster.name}-${node}`]);
  expect((await write(`without-${node}`)).stdout).toContain(`configmap/without-${node}`);
  expect(await stateOf(cluster)).toBe("partial");
});

test("three control planes recover from a power cut", async () => {
  await write("before-power-cut");
  await cutPower(cluster);
  await cluster.kindred(["start", "cluster"]);
  await expectHealthyEtcd(cluster, CONTROL_PLANES);
  await expectNewDeploymentAvailable(cluster, "after-power-cut");
  expect(await cluster.get("configmap", "before-power-cut")).toMatchObject({ kind: "ConfigMap" });
});
