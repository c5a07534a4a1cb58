import { expect, test } from "vitest";
import { expectHealthyEtcd, inNode } from "../../src/cluster-checks.ts";
import { eventually, useCluster } from "../../src/index.ts";

const NODES = ["control-plane", "control-plane2", "control-plane3"];
const cluster = useCluster({ name: "quorum", args: ["--control-planes", "3"] });

/** Asks that node's own API server, and not the balancer. */
function askOwnServer(node: string, command: string): Promise<string> {
  const server = "--server https://localhost:6443 --tls-server-name kubernetes --request-timeout 5s";
  return inNode(cluster, node, `kubectl ${server} ${command}`);
}

/** Each kubectl opens a connection of its own, so the balancer would send some to every server that it uses. */
async function writeThroughBalancer(prefix: string): Promise<void> {
  for (const index of [1, 2, 3, 4]) await cluster.kubectl(["create", "configmap", `${prefix}-${index}`]);
}

test.for([
  ["the minority", ["control-plane"], "control-plane"],
  ["the majority", ["control-plane", "control-plane2"], "control-plane3"],
] as const)(
  "when %s is named, the majority takes writes, and the other catches up once it is healed",
  async ([, named, minority]) => {
    await cluster.kindred(["create", "partition", ...named]);
    await writeThroughBalancer(`without-${minority}`);
    await expect(askOwnServer(minority, `get configmap without-${minority}-4`)).rejects.toThrow();
    await expect(
      inNode(cluster, minority, "kubectl --request-timeout 3s get --raw /version"),
    ).rejects.toThrow();

    await cluster.kindred(["delete", "partition"]);
    expect(await askOwnServer(minority, `get configmap without-${minority}-4`)).toContain("without-");
    await writeThroughBalancer(`with-${minority}`);
    await expectHealthyEtcd(cluster, NODES);
  },
);

test("a control plane whose API server has died in a long partition is back after the delete", async () => {
  await cluster.kindred(["create", "partition", "control-plane2"]);
  await inNode(cluster, "control-plane2", "pkill -KILL -x kube-apiserver");
  await eventually(async () => {
    const exited = await inNode(
      cluster,
      "control-plane2",
      "crictl ps --quiet --state exited --name kube-apiserver",
    );
    expect(exited).not.toBe("");
  });
  await cluster.kindred(["delete", "partition"]);
  expect(await askOwnServer("control-plane2", "get --raw /readyz")).toBe("ok");
});

test("a snapshot does not carry a partition", async () => {
  await cluster.kindred(["create", "partition", "control-plane3"]);
  await cluster.kubectl(["create", "configmap", "missed"]);
  await cluster.kindred(["create", "snapshot", "split"]);
  await cluster.kindred(["create", "cluster", "--from-snapshot", "split", "--replace"]);
  expect((await cluster.kindred(["get", "partitions", "-o", "json"])).stdout).toBe("[]");
  await expectHealthyEtcd(cluster, NODES);
  expect(await eventually(() => askOwnServer("control-plane3", "get configmap missed"))).toContain("missed");
});
