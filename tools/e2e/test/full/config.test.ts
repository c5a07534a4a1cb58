import { describe, expect, test } from "vitest";
import {
  createCluster,
  derivedNodeImage,
  eventually,
  inLab,
  NODE_IMAGE,
  useCluster,
} from "../../src/index.ts";
import { fetchScript, serve } from "../../src/web-server.ts";

describe("an IPv6 cluster with the nftables kube-proxy", () => {
  const cluster = useCluster({
    name: "ipv6",
    config: { networking: { ipFamily: "ipv6", kubeProxyMode: "nftables" } },
  });

  test("is reached over IPv6", async () => {
    const { stdout } = await cluster.kubectl([
      "config",
      "view",
      "--output=jsonpath={.clusters[0].cluster.server}",
    ]);
    expect(stdout).toMatch(/^https:\/\/\[::1\]:\d+$/);
  });

  test("runs a pod that reaches a Service by name, through nftables", async () => {
    const [address = ""] = await serve(cluster, { text: "served" });
    expect(address).toMatch(/^fd00:10:96::/);
    expect(await cluster.runPod(fetchScript("web.default.svc.cluster.local"))).toBe("served");
    const node = `${cluster.name}-control-plane`;
    const { stdout } = await cluster.engine(["exec", node, "nft", "list", "table", "ip6", "kube-proxy"]);
    expect(stdout).toContain(address);
  });
});

interface NodeList {
  items: { status: { conditions: { type: string; status: string; message: string }[] } }[];
}

test("without kube-proxy and the default CNI, nodes join and wait for a network", async () => {
  await using cluster = await createCluster({
    name: "bare",
    ready: false,
    config: { networking: { kubeProxyMode: "none", disableDefaultCNI: true } },
  });
  expect(await cluster.get("daemonsets", "--all-namespaces")).toMatchObject({ items: [] });
  await eventually(async () => {
    const { items } = await cluster.get<NodeList>("nodes");
    expect(items.map(({ status }) => status.conditions.find(({ type }) => type === "Ready"))).toMatchObject([
      { status: "False", message: expect.stringContaining("cni plugin not initialized") },
    ]);
  });
});

// The second image is derived from the lab's.
test.runIf(inLab)("each node runs its own image", async () => {
  const marked = await derivedNodeImage("kindred.test/marked:v1", { "/marker": "marked" });
  await using cluster = await createCluster({
    name: "images",
    image: "",
    config: { nodes: [{ image: NODE_IMAGE }, { role: "worker", image: marked }] },
  });
  const marker = async (role: string) =>
    (await cluster.engine(["exec", `${cluster.name}-${role}`, "cat", "/marker"], { reject: false })).stdout;
  expect([await marker("control-plane"), await marker("worker")]).toEqual(["", "marked"]);
  expect(await cluster.runPod("echo ran", { node: `${cluster.name}-worker` })).toBe("ran");
});
