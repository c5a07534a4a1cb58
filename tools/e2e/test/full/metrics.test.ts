import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BUSYBOX_IMAGE, docker, eventually, useCluster } from "../../src/index.ts";
import { addressesOf, inNode, namesOf } from "../../src/cluster-checks.ts";
import { expectMeasured } from "../../src/metrics.ts";

const network = "moving";
const occupy = (name) =>
  docker(["run", "--detach", "--name", name, "--network", network, BUSYBOX_IMAGE, "sleep", "1d"]);

describe("metrics on a network without fixed addresses", () => {
  beforeAll(async () => {
    await docker(["network", "create", network]);
    await occupy("resident");
  });
  afterAll(async () => {
    await docker(["rm", "--force", "resident", "intruder"]);
    await docker(["network", "rm", network]);
  });
  const cluster = useCluster({
    name: "top",
    extensions: { network: { name: network }, metrics: true, simulatedNodes: { replicas: 3 } },
  });

  test("simulated nodes are left out", async () => {
    await expectMeasured(cluster, ["control-plane"]);
    const { stdout } = await cluster.kubectl([
      "logs",
      "--namespace=kube-system",
      "deployment/metrics-server",
    ]);
    expect(stdout).not.toContain("kwok-node");
  });

  test("a namespace can be deleted", async () => {
    await cluster.kubectl(["create", "namespace", "brief"]);
    await cluster.kubectl(["delete", "namespace", "brief"]);
    expect(await namesOf(cluster, "namespaces")).not.toContain("brief");
  });

  test("a node that the engine starts at another address, with an expired certificate, is measured", async () => {
    const before = await addressesOf(cluster, ["control-plane"]);
    const [key, certificate] = ["key", "crt"].map((ending) => `/var/lib/kubelet/pki/kubelet.${ending}`);
    await inNode(
      cluster,
      "control-plane",
      `openssl req -new -key ${key} -subj /CN=old | openssl x509 -req -signkey ${key} -days 0 -out ${certificate}`,
    );
    await cluster.kindred(["stop", "cluster"]);
    await occupy("intruder");
    await docker(["start", "top-control-plane"]);
    await eventually(() => expectMeasured(cluster, ["control-plane"]), 240_000);
    expect(await addressesOf(cluster, ["control-plane"])).not.toEqual(before);
  });
});
