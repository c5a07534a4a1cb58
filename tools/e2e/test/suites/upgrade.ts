import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { addressesOf, expectDns } from "../../src/cluster-checks.ts";
import { eventually, inLab, NODE_IMAGE } from "../../src/index.ts";

export const PREVIOUS_IMAGE = process.env.LAB_PREVIOUS_NODE_IMAGE ?? "";
export const UPGRADE = ["upgrade", "cluster", "--image", NODE_IMAGE];
export const [OLD, NEW] = [PREVIOUS_IMAGE, NODE_IMAGE].map((image) => image.split(":").at(-1));
/** An upgrade restarts every node, and the lab has two cores. */
export const LONG = { timeout: 900_000 };

if (!inLab || PREVIOUS_IMAGE === "") throw new Error("These tests need the lab, with LAB_UPGRADE=1");

/** The version of each kubelet, by its Node's name. */
export async function kubeletVersions(cluster) {
  const { items } = await cluster.get("nodes");
  return Object.fromEntries(
    items.map(({ metadata, status }) => [metadata.name, status.nodeInfo.kubeletVersion]),
  );
}

/** The versions that the control plane's pods and kube-proxy's run, each once. */
export async function componentVersions(cluster, pattern = /\/kube-/) {
  const { items } = await cluster.get("pods", "--namespace=kube-system");
  const images = items.map(({ spec }) => spec.containers[0].image).filter((image) => pattern.test(image));
  return [...new Set(images.map((image) => image.split(":").at(-1)))].sort();
}

export async function expectVersion(cluster, version) {
  expect(new Set(Object.values(await kubeletVersions(cluster)))).toEqual(new Set([version]));
  expect(JSON.parse((await cluster.kubectl(["get", "--raw=/version"])).stdout).gitVersion).toBe(version);
  await eventually(async () => expect(await componentVersions(cluster)).toEqual([version]));
  const { data } = await cluster.get("configmap", "kubeadm-config", "--namespace=kube-system");
  expect(data.ClusterConfiguration).toContain(`kubernetesVersion: ${version}`);
  await expectDns(cluster);
}

/** All that clients find the cluster by. */
export async function placeOf(cluster, nodes) {
  return {
    kubeconfig: readFileSync(cluster.kubeconfig, "utf8"),
    addresses: await addressesOf(cluster, nodes),
    ports: (await cluster.kindred(["get", "ports"])).stdout,
  };
}
