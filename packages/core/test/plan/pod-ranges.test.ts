import { expect, test } from "vitest";
import { checkPodRanges } from "../../src/plan/pod-ranges.ts";
import { world } from "../world/world.ts";
import { load } from "./config/helpers.ts";

async function check(nodeCount, networking, fields = {}) {
  const config = await load("", { config: { object: { networking, ...fields } } });
  const warnings = [];
  checkPodRanges(config, nodeCount, ({ message }) => warnings.push(message));
  return warnings;
}

const flags = (extraArgs, more = {}) => ({
  kubeadmConfigPatches: [
    JSON.stringify({ kind: "ClusterConfiguration", controllerManager: { extraArgs }, ...more }),
  ],
});
const SMALL = { podSubnet: "10.244.0.0/24" };
const DUAL = { ipFamily: "dual", podSubnet: "10.244.0.0/16,fd00::/63" };
const AS_JSON = {
  kind: "ClusterConfiguration",
  patch: '[{op: add, path: /controllerManager/extraArgs/-, value: {name: node-cidr-mask-size, value: "27"}}]',
};

test.each([
  [1, SMALL, {}],
  [256, {}, {}],
  [1, { ipFamily: "ipv6", podSubnet: "fd00::/64" }, {}],
  [2, DUAL, {}],
  [4, SMALL, flags({ "node-cidr-mask-size": 26 })],
  [4, SMALL, { nodes: [flags([{ name: "node-cidr-mask-size-ipv4", value: "26" }])] }],
  [8, DUAL, flags({ "node-cidr-mask-size-ipv6": "66" })],
  [2, {}, flags({ "node-cidr-mask-size": "17" })],
  [4, SMALL, flags({}, { networking: { podSubnet: "10.0.0.0/22" } })],
  [2, SMALL, flags({ "node-cidr-mask-size": "25" }, { apiVersion: "kubeadm.k8s.io/v1beta4" })],
  [8, SMALL, { kubeadmConfigPatchesJSON6902: [AS_JSON] }],
])("%i nodes and no more fit %j with %j", async (count, networking, fields) => {
  expect(await check(count, networking, fields)).toEqual([]);
  await expect(check(count + 1, networking, fields)).rejects.toThrow(/podSubnet .* is too small/);
});

test("the refusal names the family that is short, and a size that would do", async () => {
  await expect(check(5, DUAL)).rejects.toMatchObject({
    code: "INVALID_CONFIG",
    message:
      "networking.podSubnet fd00::/63 is too small for 5 nodes: each takes a /64 of it, and it holds 2",
    remedy: expect.stringMatching(/\/61 or larger.*node-cidr-mask-size-ipv6/),
  });
  await expect(check(1, { podSubnet: "10.244.0.0/25" })).rejects.toThrow("it holds none");
});

test("where nodes may not need ranges, nothing is refused", async () => {
  expect(await check(2, { ...SMALL, disableDefaultCNI: true })).toEqual([
    expect.stringContaining("podSubnet"),
  ]);
  expect(await check(2, SMALL, flags({ "allocate-node-cidrs": "false" }))).toEqual([]);
});

test("a create is refused before any container exists", async () => {
  const made = await world();
  const cluster = { networking: SMALL, nodes: [{}, { role: "worker" }] };
  await expect(made.create({ cluster })).rejects.toThrow("podSubnet 10.244.0.0/24 is too small for 2 nodes");
  expect([await made.containers(), made.commands]).toEqual([[], []]);
});
