import { beforeAll, expect, test } from "vitest";
import { eventually, lines, RESOLVE_KUBERNETES, useCluster } from "../../src/index.ts";
import { deployFakePods, fakePodTemplate } from "../../src/kwok.ts";

interface ApiNode {
  metadata: { name: string; labels: Record<string, string>; annotations: Record<string, string> };
  spec: { podCIDR: string; taints: object[] };
  status: { allocatable: object; addresses?: object[]; conditions: { type: string; status: string }[] };
}

const cluster = useCluster({
  name: "kwok",
  extensions: { simulatedNodes: { replicas: 3, cpu: 4, labels: { pool: "small" } } },
});
const { kubectl } = cluster;
const scale = (...args: string[]) => cluster.kindred(["scale", "simulated-nodes", "--replicas", ...args]);
const simulated = async () =>
  (await cluster.get<{ items: ApiNode[] }>("nodes", "--selector", "type=kwok")).items;
const podsWith = async (field: string, ...args: string[]) =>
  lines(await kubectl(["get", "pods", "--no-headers", "--output", `custom-columns=X:${field}`, ...args]));

// Each test scales to what it needs.
let created: ApiNode[];
beforeAll(async () => void (created = await simulated()));

test("the config's nodes are Ready, marked as kwok's, and no load balancer's backends", () => {
  expect(created).toHaveLength(3);
  expect(created[0]).toMatchObject({
    metadata: {
      annotations: { "kwok.x-k8s.io/node": "fake" },
      labels: { pool: "small", "node.kubernetes.io/exclude-from-external-load-balancers": "" },
    },
    spec: { taints: [{ key: "kwok.x-k8s.io/node", value: "fake", effect: "NoSchedule" }] },
    status: {
      allocatable: { cpu: "4", memory: "256Gi", pods: "110" },
      conditions: expect.arrayContaining([expect.objectContaining({ type: "Ready", status: "True" })]),
    },
  });
  expect(created[0]?.status.addresses).toBeUndefined();
});

test("kindnet has no memory limit for simulated pods to fill", async () => {
  const limits = () =>
    podsWith(".spec.containers[0].resources.limits", "-n", "kube-system", "-l", "app=kindnet");
  await eventually(async () => expect(new Set(await limits())).toEqual(new Set(["<none>"])));
});

test("more nodes than the pod subnet has ranges for run pods, while real pods keep their network", async () => {
  await scale("3");
  await scale("260", "--memory", "8Gi", "--pods", "20", "--labels", "pool=large");
  expect((await simulated()).at(-1)).toMatchObject({
    metadata: { name: "kwok-node-000259", labels: { pool: "large" } },
    status: { allocatable: { cpu: "4", memory: "8Gi", pods: "20" } },
  });
  const initContainers = [
    { name: "init", image: "no-such-image" },
    { name: "sidecar", image: "no-such-image", restartPolicy: "Always" },
  ];
  await deployFakePods(kubectl, "web", 30, { initContainers });
  expect(new Set(await podsWith(".status.podIP", "--selector", "app=web")).size).toBe(30);
  expect(
    (await podsWith(".spec.nodeName", "--namespace", "kube-system")).filter((node) =>
      node.startsWith("kwok-node-"),
    ),
  ).toEqual([]);
  expect(await cluster.runPod(RESOLVE_KUBERNETES)).toContain("10.96.0.1");
});

test("a real node that is added afterwards gets a pod range of its own", async () => {
  await scale("260");
  await cluster.kindred(["create", "node"]);
  const podCidr = async () => (await cluster.get<ApiNode>("node", `${cluster.name}-worker`)).spec.podCIDR;
  await eventually(async () => expect(await podCidr()).toMatch(/^10\.244\.\d+\.0\/24$/));
  // The allocator may pass over a range. The control plane has the first, and simulated nodes those from 192.
  const block = Number((await podCidr()).split(".")[2]);
  expect(block).toBeGreaterThan(0);
  expect(block).toBeLessThan(192);
});

test("a Job completes, and a deleted pod goes", async () => {
  await scale("3");
  await deployFakePods(kubectl, "host", 1, { hostNetwork: true });
  const spec = {
    completions: 2,
    parallelism: 2,
    template: fakePodTemplate("job", { restartPolicy: "Never" }),
  };
  await cluster.apply({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "job" }, spec });
  await kubectl(["wait", "--for=condition=Complete", "job/job", "--timeout=120s"]);
  await kubectl(["delete", "deployment/host"]);
  await eventually(async () =>
    expect(await podsWith(".metadata.name", "--selector", "app=host")).toEqual([]),
  );
});

test("a node and a pod that were marked as lost recover", async () => {
  await scale("3");
  await deployFakePods(kubectl, "lost", 1);
  const [pod = ""] = await podsWith(".metadata.name", "--selector", "app=lost");
  for (const [object, status] of [
    ["node/kwok-node-000000", "Unknown"],
    [`pod/${pod}`, "False"],
  ] as const) {
    const patch = JSON.stringify({ status: { conditions: [{ type: "Ready", status }] } });
    const ready = ["--output", 'jsonpath={.status.conditions[?(@.type=="Ready")].status}'];
    const marked = await kubectl(["patch", object, "--subresource=status", "--patch", patch, ...ready]);
    expect(marked.stdout).toBe(status);
    await eventually(async () => expect((await kubectl(["get", object, ...ready])).stdout).toBe("True"));
  }
});

test("scaling to zero leaves no Node, Lease or pod", async () => {
  await scale("3");
  await deployFakePods(kubectl, "doomed", 3);
  await scale("0");
  const names = lines(await kubectl(["get", "nodes,leases", "--all-namespaces", "--output", "name"]));
  const hosts = await podsWith(".spec.nodeName", "--all-namespaces");
  expect([...names, ...hosts].filter((name) => name.includes("kwok-node-"))).toEqual([]);
  expect(names).toContain(`node/${cluster.name}-control-plane`);
});
