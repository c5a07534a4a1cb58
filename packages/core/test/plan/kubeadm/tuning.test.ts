import { describe, expect, test } from "vitest";
import { endpointHost, nameNodes } from "../../../src/contract/names.ts";
import { readFlags } from "../../../src/plan/kubeadm/merge.ts";
import { planKubeadm } from "../../../src/plan/kubeadm/plan.ts";
import { parseKubernetesVersion } from "../../../src/plan/kubeadm/version.ts";
import { load } from "../config/helpers.ts";

/** The value of `--leader-elect` for the controller manager and for the scheduler. */
async function elections(version: string, object: Record<string, unknown>): Promise<unknown[]> {
  const { cluster } = await load("", { config: { object } });
  const { documents } = planKubeadm({
    cluster,
    node: nameNodes(cluster.name, cluster.nodes)[0] as never,
    version: parseKubernetesVersion(version),
    providerName: "podman",
    endpointHost: endpointHost(cluster.name, cluster.nodes),
    addresses: { ipv4: "192.0.2.2" },
    token: "token",
    rootless: false,
    cgroupVersion: 2,
    kubeletArgs: {},
  });
  const document = documents.find(({ kind }) => kind === "ClusterConfiguration");
  return ["controllerManager", "scheduler"].map((component) =>
    readFlags((document?.[component] as { extraArgs: unknown }).extraArgs)
      .get("leader-elect")
      ?.join(),
  );
}

describe.each(["v1.35.0", "v1.36.0"])("leader election with one control plane of %s", (version) => {
  test.each([
    ["scheduler: {extraArgs: {v: 4}}", ["false", "false"]],
    ["scheduler: {extraArgs: {config: /etc/scheduler.yaml}}", ["false", "true"]],
    ["scheduler: {extraArgs: {config: /etc/scheduler.yaml, leader-elect: false}}", ["false", "false"]],
    ["controllerManager: {extraArgs: {leader-elect-lease-duration: 60s}}", ["true", "false"]],
    ["controllerManager: {extraArgs: {leader-elect: true}}", ["true", "false"]],
  ])("with the patch %s is %j", async (patch, expected) => {
    const kubeadmConfigPatches = [`{kind: ClusterConfiguration, ${patch}}`];
    expect(await elections(version, { kubeadmConfigPatches })).toEqual(expected);
  });
});

test("a scheduler config file that a JSON patch names keeps its election", async () => {
  const patch = '[{"op": "add", "path": "/scheduler/extraArgs/config", "value": "/etc/scheduler.yaml"}]';
  const kubeadmConfigPatchesJSON6902 = [
    { group: "kubeadm.k8s.io", version: "v1beta3", kind: "ClusterConfiguration", patch },
  ];
  expect(await elections("v1.35.0", { kubeadmConfigPatchesJSON6902 })).toEqual(["false", "true"]);
});
