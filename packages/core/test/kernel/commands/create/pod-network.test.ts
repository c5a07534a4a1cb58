import { expect, test } from "vitest";
import { firstPodCidrs } from "../../../../src/kernel/speedups/pod-network.ts";
import { cniManifest, withEndpoint } from "../../../../src/plan/system-objects.ts";

const nodeWith = (podSubnet, more = {}) => ({
  documents: [
    { kind: "ClusterConfiguration", networking: { podSubnet, serviceSubnet: "10.96.0.0/16" }, ...more },
  ],
});

test("the first node's pod CIDRs are the first block of each subnet", () => {
  expect(firstPodCidrs(nodeWith("10.244.0.0/16,fd00:10:244::/56"))).toEqual([
    "10.244.0.0/24",
    "fd00:10:244::/64",
  ]);
});

test.each([
  [
    "the mask is patched",
    nodeWith("10.244.0.0/16", { controllerManager: { extraArgs: { "node-cidr-mask-size": "22" } } }),
  ],
  ["Services share the subnet", nodeWith("10.96.0.0/12")],
  ["there is no subnet", nodeWith(undefined)],
])("they are not guessed when %s", (_, node) => expect(firstPodCidrs(node)).toBeUndefined());

test("a CNI manifest is filled in only as its markers ask", () => {
  const daemonSet =
    "kind: DaemonSet\nspec: { template: { spec: { containers: [{ env: [{ name: A, value: '{{ .PodSubnet }}' }] }] } } }";
  const cluster = { name: "c", nodes: [{ role: "control-plane" }], networking: { podSubnet: "10.1.0.0/16" } };
  expect(cniManifest(daemonSet, cluster)).toBe(daemonSet);
  const filled = cniManifest(`# would you kindly template this file\n${daemonSet}`, cluster);
  expect(withEndpoint(filled, cluster).spec.template.spec.containers[0].env).toEqual([
    { name: "A", value: "10.1.0.0/16" },
    { name: "CONTROL_PLANE_ENDPOINT", value: "c-control-plane:6443" },
  ]);
});
