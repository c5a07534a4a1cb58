import { expect, test } from "vitest";
import { planNode } from "../src/nodes/plan.ts";
import { machine, node } from "./fixtures.ts";

const home = { engine: "docker", cluster: "dev" };
const labels = {
  "node.kubernetes.io/instance-type": "kind-node",
  "beta.kubernetes.io/instance-type": "kind-node",
};
const other = { key: "dedicated", effect: "NoSchedule" };

test("an uninitialized node gets its addresses, then its identity, and loses only that taint", () => {
  const taints = [other, { key: "node.cloudprovider.kubernetes.io/uninitialized", effect: "NoSchedule" }];
  const annotations = { "alpha.kubernetes.io/provided-node-ip": "fc00::2,172.18.0.2" };
  const fresh = node("a", { metadata: { annotations }, spec: { providerID: undefined, taints } });
  expect(planNode(fresh, machine("a", 2), home)).toEqual([
    {
      op: "set-addresses",
      addresses: [
        { type: "InternalIP", address: "fc00::2" },
        { type: "InternalIP", address: "172.18.0.2" },
        { type: "Hostname", address: "a" },
      ],
    },
    {
      op: "patch",
      initializes: true,
      patch: { metadata: { labels }, spec: { providerID: "kind://docker/dev/a", taints: [other] } },
    },
  ]);
});

test("the addresses of a kubelet that reports its own are left to it", () => {
  const settled = node("a", {
    metadata: { labels },
    status: { addresses: [{ type: "InternalIP", address: "172.18.0.9" }] },
  });
  expect(planNode(settled, machine("a", 2), home)).toEqual([]);
});

test("a Node whose container is gone is deleted, but not one whose container has stopped", () => {
  expect(planNode(node("a"), undefined, home)).toEqual([{ op: "delete" }]);
  const renamed = node("solo", { spec: { providerID: "kind://docker/dev/a" } });
  expect(planNode(renamed, undefined, home)).toEqual([{ op: "delete" }]);
  expect(planNode(node("a", { metadata: { labels } }), machine("a", 2, false), home)).toEqual([]);
});

test.each([
  ["is simulated", { metadata: { annotations: { "kwok.x-k8s.io/node": "fake" } } }],
  ["has no provider ID", { spec: { providerID: undefined } }],
  ["is a machine elsewhere", { spec: { providerID: "aws:///eu-west-1a/i-1" } }],
  ["belongs to another cluster", { spec: { providerID: "kind://docker/other/a" } }],
  ["runs on another engine", { spec: { providerID: "kind://podman/dev/a" } }],
])("a Node with no container is kept if it %s", (_, fields) => {
  expect(planNode(node("a", fields), undefined, home)).toEqual([]);
});
