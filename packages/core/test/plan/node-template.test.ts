import { expect, test } from "vitest";
import { configOfNode, nextFreeName } from "../../src/plan/nodes.ts";

const node = (role: string, fields = {}) => ({
  role,
  image: `${role}:1`,
  labels: {},
  extraMounts: [],
  extraPortMappings: [],
  kubeadmConfigPatches: [],
  kubeadmConfigPatchesJSON6902: [],
  ...fields,
});

test("the next name fills the first gap", () => {
  expect(nextFreeName("dev", "worker", new Set(["dev-control-plane"]))).toBe("dev-worker");
  expect(nextFreeName("dev", "worker", new Set(["dev-worker", "dev-worker3"]))).toBe("dev-worker2");
});

test("a further node gets what its role's nodes share, and a configured one gets its own settings", () => {
  const shared = { extraMounts: [{ hostPath: "/src" }], extraPortMappings: [{ hostPort: 80 }] };
  const first = node("worker", {
    ...shared,
    labels: { tier: "app", ingress: "yes" },
    kubeadmConfigPatches: ["a", "b"],
  });
  const second = node("worker", {
    ...structuredClone(shared),
    labels: { tier: "app" },
    kubeadmConfigPatches: ["b"],
  });
  const cluster = { name: "dev", nodes: [node("control-plane"), first, second] };
  expect(configOfNode(cluster, { name: "dev-worker", role: "worker" })).toEqual({
    ...first,
    name: "dev-worker",
  });
  expect(configOfNode(cluster, { name: "dev-worker3", role: "worker" })).toEqual({
    ...second,
    name: "dev-worker3",
    extraPortMappings: [],
  });
});

test("the first worker takes only the image from the control plane", () => {
  const cluster = { name: "dev", nodes: [node("control-plane", { labels: { ingress: "yes" } })] };
  expect(configOfNode(cluster, { name: "dev-worker", role: "worker" })).toEqual(
    node("worker", { name: "dev-worker", image: "control-plane:1" }),
  );
});
