import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { parse } from "yaml";
import { addressesOf, expectDns } from "../../src/cluster-checks.ts";
import { eventually, inLab, NODE_IMAGE } from "../../src/index.ts";

export const PREVIOUS_IMAGE = process.env.LAB_PREVIOUS_NODE_IMAGE ?? "";
export const UPGRADE = ["upgrade", "cluster", "--image", NODE_IMAGE];
export const [OLD, NEW] = [PREVIOUS_IMAGE, NODE_IMAGE].map((image) => image.split(":").at(-1));
/** An upgrade restarts every node, and the lab has two cores. */
export const LONG = { timeout: 900_000 };
/** A request that a stopping server cuts off is sent again at once, as client-go does. Any more is an outage. */
const TRIES = 3;
const WRITE_LIMIT_MS = 10_000;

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

/** Creates ConfigMaps over connections that it keeps, until it is stopped. */
export function startWriter(cluster) {
  const { clusters, users } = parse(readFileSync(cluster.kubeconfig, "utf8"));
  const [{ server, ...trust }, user] = [clusters[0].cluster, users[0].user];
  const [ca, cert, key] = [
    trust["certificate-authority-data"],
    user["client-certificate-data"],
    user["client-key-data"],
  ].map((text) => Buffer.from(text, "base64"));
  const options = {
    method: "POST",
    agent: new Agent({ ca, cert, key, keepAlive: true }),
    headers: { "content-type": "application/json" },
  };
  const create = (name) =>
    new Promise((resolve) => {
      request(
        `${server}/api/v1/namespaces/default/configmaps`,
        { ...options, signal: AbortSignal.timeout(WRITE_LIMIT_MS) },
        (reply) => resolve(reply.resume().statusCode),
      )
        .on("error", (error) => resolve(error.message))
        .end(JSON.stringify({ metadata: { name } }));
    });

  const [acknowledged, outages] = [[], []];
  const began = Date.now();
  let isStopped = false;
  const writing = (async () => {
    for (let count = 0; !isStopped; count++, await sleep(250)) {
      const [name, answers] = [`write-${count}`, []];
      // 409 says that an earlier try was written after all.
      const isWritten = () => [201, 409].includes(answers.at(-1));
      while (!isWritten() && answers.length < TRIES) answers.push(await create(name));
      if (isWritten()) acknowledged.push(name);
      else outages.push({ second: Math.round((Date.now() - began) / 1000), answers });
    }
  })();
  return async () => {
    isStopped = true;
    await writing;
    options.agent.destroy();
    return { acknowledged, outages };
  };
}
