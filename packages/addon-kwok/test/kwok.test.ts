import type { ApiRequest, ClusterAccess } from "@kindred/core";
import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { describe, expect, test } from "vitest";
import { excludingSimulated, podPatch } from "../src/daemon-sets.ts";
import { scaleSimulatedNodes } from "../src/index.ts";
import { controllerDeployment, DEFAULT_IMAGE, NOT_SIMULATED } from "../src/manifests.ts";
import { nodeName, simulatedNode, type ApiNode } from "../src/node.ts";
import { sharedPodRange } from "../src/pod-range.ts";
import { plan } from "../src/scale.ts";
import { checkSettings } from "../src/settings.ts";

const surroundings = { architecture: "arm64", kubeletVersion: "v1.34.0", podCidrs: ["10.244.192.0/18"] };
const ours = (serial: number) =>
  simulatedNode(nodeName(serial), { replicas: 1 }, surroundings, new Date(0)) as unknown as ApiNode;

describe("the shared pod range", () => {
  test.each([
    ["10.244.0.0/16", ["10.244.0.0/24", "fd00::/64"], "10.244.192.0/18"],
    ["10.244.0.0/16", ["10.244.200.0/24"], "10.244.224.0/19"],
    ["fd00:10:244::/56", ["fd00:10:244::/64"], "fd00:10:244:c0::/58"],
  ])("in %s beside %j is %s", (subnet, taken, range) => {
    expect(sharedPodRange(subnet, taken)).toBe(range);
  });

  test("lies inside the pod subnet and clear of every real node", () => {
    const property = fc.property(fc.array(fc.nat(254)), (blocks) => {
      const [address, bits] = ipaddr.parseCIDR(
        sharedPodRange(
          "10.244.0.0/16",
          blocks.map((block) => `10.244.${block}.0/24`),
        ),
      );
      expect(address.match(ipaddr.parseCIDR("10.244.0.0/16"))).toBe(true);
      expect(
        blocks.filter((block) => ipaddr.parse(`10.244.${block}.0`).match(address, Math.min(bits, 24))),
      ).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("a full subnet is refused", () => {
    expect(() => sharedPodRange("10.244.0.0/24", ["10.244.0.0/24"])).toThrow("no room");
  });
});

test("scaling fills gaps, removes from the top, and passes over the user's own nodes", () => {
  const nodes = [
    ours(3),
    ours(0),
    { metadata: { name: nodeName(1), labels: { type: "kwok" } } } as unknown as ApiNode,
  ];
  expect(plan(nodes, 4)).toEqual({ keep: [0, 3].map(nodeName), add: [2, 4].map(nodeName), remove: [] });
  expect(plan(nodes, 1)).toEqual({ keep: [nodeName(0)], add: [], remove: [nodeName(3)] });
});

test("a DaemonSet's own affinity is kept, and is narrowed only once", () => {
  const zone = { key: "zone", operator: "Exists" };
  const affinity = (...terms: object[][]) => ({
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
      },
    },
  });
  expect(excludingSimulated(undefined)).toEqual(affinity([NOT_SIMULATED]));
  const narrowed = excludingSimulated(affinity([zone], [NOT_SIMULATED]));
  expect(narrowed).toEqual(affinity([zone, NOT_SIMULATED], [NOT_SIMULATED]));
  expect(excludingSimulated(narrowed)).toBeUndefined();
});

test("kindnet loses its limits once, and kube-proxy keeps its own", () => {
  const requests = { memory: "50Mi" };
  const pod = { containers: [{ name: "cni", resources: { requests, limits: requests } }] };
  const patch = podPatch("kindnet", pod);
  expect(patch.containers).toEqual([{ name: "cni", resources: { requests } }]);
  expect(podPatch("kindnet", { ...pod, affinity: patch.affinity })).toBeUndefined();
  expect(podPatch("kube-proxy", pod)).toEqual({ affinity: patch.affinity });
});

test.each([
  [{ replicas: 10_001 }, "replicas must be a whole number from 0 to 10000"],
  [{ replicas: 1, cpu: "0" }, "cpu must be a quantity"],
  [{ replicas: 1, memory: "16GB" }, "memory must be a quantity above zero, such as 16Gi"],
  [{ replicas: 1, labels: { "a b": "c" } }, "a b is not a valid label key"],
  [{ replicas: 1, labels: { type: "gpu" } }, "type marks a node as simulated"],
])("%j is refused before the cluster is touched", async (options, message) => {
  await expect(scaleSimulatedNodes({} as ClusterAccess, options)).rejects.toThrow(message);
});

test("numbers are taken as quantities and label values", () => {
  expect(checkSettings({ replicas: 1, cpu: 0.5, labels: { rack: 7 } })).toEqual({
    replicas: 1,
    cpu: "0.5",
    labels: { rack: "7" },
  });
});

test("an image that cannot be pulled fails at once, with a remedy and no nodes made", async () => {
  const deployment = controllerDeployment(DEFAULT_IMAGE, undefined);
  const waiting = { reason: "ErrImagePull", message: "no such host" };
  const pod = {
    metadata: {},
    spec: { containers: [{ image: DEFAULT_IMAGE }] },
    status: { containerStatuses: [{ state: { waiting } }] },
  };
  const methods = new Set<string>();
  async function request({ method = "GET", path }: ApiRequest) {
    methods.add(method);
    if (path.includes("configmaps"))
      return { data: { ClusterConfiguration: "networking: {podSubnet: 10.244.0.0/16}" } };
    return path.includes("deployments")
      ? deployment
      : { metadata: {}, items: path.includes("pods") ? [pod] : [] };
  }
  const cluster = {
    api: async () => ({ request }),
    config: async () => undefined,
  } as unknown as ClusterAccess;
  await expect(scaleSimulatedNodes(cluster, { replicas: 3 })).rejects.toMatchObject({
    message: expect.stringContaining("no such host"),
    remedy: expect.stringContaining(`load docker-image ${DEFAULT_IMAGE}`),
  });
  expect([...methods]).toEqual(["GET"]);
});

test("a scale that is cancelled while it waits rejects with the signal's reason", async () => {
  const cancel = new AbortController();
  const request = async ({ path }: ApiRequest) => {
    if (path.includes("/pods")) setImmediate(() => cancel.abort("enough"));
    const data = { ClusterConfiguration: "networking: {podSubnet: 10.244.0.0/16}" };
    return path.includes("/deployments/") ? undefined : { data, metadata: {}, items: [] };
  };
  const cluster = { api: async () => ({ request, async apply() {} }), config: async () => undefined };
  await expect(scaleSimulatedNodes(cluster, { replicas: 1, signal: cancel.signal })).rejects.toBe("enough");
});
