import { beforeAll, expect, test } from "vitest";
import { inNode } from "../../src/cluster-checks.ts";
import { BUSYBOX_IMAGE, eventually, useCluster } from "../../src/index.ts";

const NODES = ["control-plane", "worker", "worker2"];

export function testPartitions(provider: string, ipFamily: "ipv4" | "dual"): void {
  const cluster = useCluster({
    name: "cut",
    provider,
    config: { networking: { ipFamily } },
    extensions: { network: { name: "cut" } },
    args: ["--workers", "2"],
  });
  const inPod = async (node: string, script: string): Promise<string> =>
    (await cluster.kubectl(["exec", `on-${node}`, "--", "sh", "-c", script])).stdout;
  const partitions = async (): Promise<unknown> =>
    JSON.parse((await cluster.kindred(["get", "partitions", "-o", "json"])).stdout);
  const readiness = async (node: string): Promise<string> =>
    (await cluster.kubectl(["get", "node", `cut-${node}`, "--no-headers"])).stdout.split(/\s+/)[1] ?? "";

  async function startPod(node: string): Promise<void> {
    const container = {
      name: "main",
      image: BUSYBOX_IMAGE,
      command: ["sh", "-c", "trap exit TERM; sleep 1d & wait"],
    };
    const spec = { nodeName: `cut-${node}`, containers: [{ ...container, imagePullPolicy: "IfNotPresent" }] };
    await cluster.apply({ apiVersion: "v1", kind: "Pod", metadata: { name: `on-${node}` }, spec });
    // An exec can work before the pod's status has its addresses.
    await cluster.kubectl(["wait", "--for=condition=Ready", `pod/on-${node}`, "--timeout=2m"]);
  }

  /** Those of the node and of its pod, in each family. */
  async function addressesOf(node: string): Promise<string[]> {
    const { status } = await cluster.get<{ status: Record<"podIPs" | "hostIPs", { ip: string }[]> }>(
      "pod",
      `on-${node}`,
    );
    expect(status.podIPs).toHaveLength(ipFamily === "dual" ? 2 : 1);
    return [...status.hostIPs, ...status.podIPs].map(({ ip }) => ip);
  }

  async function expectReach(from: string, to: string, isReached: boolean): Promise<void> {
    const addresses = await addressesOf(to);
    const pings = addresses.map(
      (address) => `{ ping -c 1 -W 2 ${address} >/dev/null 2>&1 && echo ${address}; } &`,
    );
    const answering = async (): Promise<string[]> =>
      (await inPod(from, `${pings.join(" ")} wait`)).split("\n");
    if (!isReached) return expect(await answering(), `from ${from} to ${to}`).toEqual([""]);
    await eventually(async () =>
      expect((await answering()).sort(), `from ${from} to ${to}`).toEqual(addresses.toSorted()),
    );
  }

  beforeAll(() => Promise.all(NODES.map(startPod)));

  test("cuts a node and its pods off in both directions, and a connection that is open too", async () => {
    await expectReach("worker2", "worker", true);
    const server = (await addressesOf("worker2")).at(-1) ?? "";
    await inPod("worker2", "(sleep 1d | nc -l -p 7000 >/received) >/dev/null 2>&1 &");
    await inPod(
      "worker",
      `touch /sent; (until tail -f /sent | nc ${server} 7000; do sleep 1; done) >/dev/null 2>&1 &`,
    );
    await inPod("worker", "echo before >>/sent");
    await eventually(async () => expect(await inPod("worker2", "cat /received")).toBe("before"));

    await cluster.kindred(["create", "partition", "worker"]);
    await inPod("worker", "echo after >>/sent");
    await expectReach("worker", "worker2", false);
    await expectReach("worker2", "worker", false);
    await expectReach("worker", "control-plane", false);
    await expectReach("worker2", "control-plane", true);
    expect(await inPod("worker2", "cat /received")).toBe("before");
    expect(await partitions()).toEqual([{ nodes: ["cut-worker"], loss: 100 }]);
  });

  test("Kubernetes loses the node, while kubectl and kindred still reach it", async () => {
    await eventually(async () => expect(await readiness("worker")).toBe("NotReady"));
    expect(await inPod("worker", "echo here")).toBe("here");
    await cluster.kubectl(["logs", "on-worker"]);
    expect(await inNode(cluster, "worker", "echo here")).toBe("here");
    const { stdout } = await cluster.kindred(["status"], { reject: false });
    expect(stdout).toMatch(/cut-worker is not Ready\s+kindred delete partition/);
    expect(stdout).toContain("cut-worker is cut off from the other nodes");
  });

  test("a delete heals it, and the open connection goes on", async () => {
    await cluster.kindred(["delete", "partition", "--ready"]);
    expect([await readiness("worker"), await partitions()]).toEqual(["Ready", []]);
    await expectReach("worker", "worker2", true);
    await eventually(async () => expect(await inPod("worker2", "cat /received")).toBe("before\nafter"));
    expect(await inNode(cluster, "worker", "iptables-save; ip6tables-save")).not.toContain("KINDRED-CUT");
  });

  test("with a loss, about that share of packets is dropped each way", async () => {
    await cluster.kindred(["create", "partition", "worker", "--loss", "30"]);
    const target = (await addressesOf("worker")).at(-1) ?? "";
    const report = await inPod("worker2", `ping -q -c 400 -i 0.01 -W 2 ${target} || true`);
    // 0.7 × 0.7 of them are answered. The bounds are six standard deviations from that.
    const answered = Number(/(\d+) packets received/.exec(report)?.[1]);
    expect(answered > 136 && answered < 256, report).toBe(true);
    await cluster.kindred(["delete", "partition"]);
  });

  test("the nodes of one side reach each other, and a rewind heals it", async () => {
    await cluster.kindred(["create", "checkpoint", "whole"]);
    await cluster.kindred(["create", "partition", "worker", "worker2"]);
    await expectReach("worker", "worker2", true);
    await expectReach("control-plane", "worker2", false);
    await cluster.kindred(["rewind", "cluster"]);
    expect(await partitions()).toEqual([]);
    await expectReach("control-plane", "worker2", true);
  });

  test("a node that is added joins the side of the API, and one that is cut off can be deleted", async () => {
    await cluster.kindred(["create", "partition", "worker", "worker2"]);
    await cluster.kindred(["delete", "node", "worker2"]);
    expect(await partitions()).toEqual([{ nodes: ["cut-worker"], loss: 100 }]);
    await cluster.kindred(["create", "node"]);
    await startPod("worker2");
    await expectReach("worker2", "control-plane", true);
    await expectReach("worker2", "worker", false);
  });

  test("a restart heals it", async () => {
    await cluster.kindred(["stop", "node", "worker"]);
    await cluster.kindred(["start", "node", "worker", "--ready"]);
    expect(await partitions()).toEqual([]);
    await eventually(() => expectReach("worker2", "worker", true));
    expect((await cluster.engine(["volume", "ls", "--quiet"])).stdout).not.toContain("partition");
  });
}
