// The default create writes objects that Kubernetes would otherwise write itself. None may end up any different.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createCluster, eventually } from "../../src/index.ts";
import { everyObject, expectSameObjects, libraryFor } from "../suites/cluster-state.ts";

/** Four of the control plane, two of CoreDNS, kindnet, kube-proxy and the provisioner. */
const PODS = 9;

/** What differs between any two clusters: generated names, keys, times and the order in which pods got addresses. */
const CHANCE = [
  [/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "UID"],
  [/X509SHA256=\w+/g, "FINGERPRINT"],
  [/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "TIME"],
  [/-----BEGIN CERTIFICATE-----[^-]+/g, "PEM"],
  [/LS0tLS1CRUdJTi[\w+/=]+/g, "PEM"],
  [
    /\b(kindnet-|kube-proxy-|kube-dns-|csr-|kube-api-access-|provisioner-\w{6,10}-)[b-z2-9]{5}\b(?!-)/g,
    "$1NAME",
  ],
  [/\bcoredns-[4-9b-f]{6,10}-[b-z2-9]{5}\b/g, "coredns-HASH-NAME"],
  [/\bcoredns-[4-9b-f]{6,10}\b/g, "coredns-HASH"],
  [/(bootstrap-token-|jws-kubeconfig-)\w{6}/g, "$1ID"],
  [/\b10\.244\.0\.[1-9]\d*/g, "POD_ADDRESS"],
  [/\b172\.\d+\.\d+\.\d+/g, "NODE_ADDRESS"],
];

/** The flags in "Tuned settings", in docs/guide/from-kind.md. */
const TUNED_FLAGS = [
  "cert-dir",
  "leader-elect",
  "kube-api-qps",
  "kube-api-burst",
  "heartbeat-interval",
  "election-timeout",
];

function undoTunedSettings(resource, { metadata, spec, data }) {
  const pod = spec?.template?.spec ?? spec;
  const [container] = pod?.containers ?? [];
  if (container?.name === "coredns") {
    Object.assign(container.readinessProbe, { periodSeconds: 10, failureThreshold: 3 });
    // It is computed from the template, which has that probe.
    for (const labels of [metadata.labels, spec.selector?.matchLabels, spec.template?.metadata.labels])
      if (labels?.["pod-template-hash"]) labels["pod-template-hash"] = "HASH";
  }
  if (metadata.labels?.tier === "control-plane") {
    const isKinds = ({ name }) => name !== "serving-certificate";
    container.command = container.command.filter(
      (word) => !TUNED_FLAGS.includes(/^--(.*?)=/.exec(word)?.[1]),
    );
    container.volumeMounts = container.volumeMounts.filter(isKinds);
    pod.volumes = pod.volumes.filter(isKinds);
    for (const key of ["hash", "mirror"]) metadata.annotations[`kubernetes.io/config.${key}`] = "HASH";
  }
  if (resource === "configmaps" && metadata.name === "kubeadm-config") {
    const config = (data.ClusterConfiguration = parse(data.ClusterConfiguration));
    delete config.encryptionAlgorithm;
    delete config.featureGates;
    for (const component of [config.controllerManager, config.scheduler]) {
      // Before 1.31 they are a map.
      const flags = component.extraArgs ?? [];
      const pairs = Array.isArray(flags)
        ? flags.map(({ name, value }) => [name, value])
        : Object.entries(flags);
      component.extraArgs = pairs.filter(([name]) => !TUNED_FLAGS.includes(name));
    }
  }
}

/** Whether an object comes or goes with one of those settings. */
const isTuned = (path) =>
  /\/kindred:startup-config-reader$|\/leases\/kube-system\/kube-(scheduler|controller-manager)$/.test(path);

/** Leaves out how an object came to be as it is, and its secrets. */
function withoutHistory(resource, object) {
  const { metadata, status, data } = object;
  for (const field of ["resourceVersion", "managedFields", "generation"]) metadata[field] = undefined;
  delete status?.observedGeneration;
  const conditions = status?.conditions
    ?.map(({ type, status, reason }) => `${type}=${status} ${reason}`)
    .sort();
  if (conditions) status.conditions = conditions;
  if (resource === "nodes") object.status = { conditions, allocatable: status.allocatable };
  if (resource === "pods") {
    const restarts = status.containerStatuses?.map(({ restartCount }) => restartCount);
    object.status = { phase: status.phase, qosClass: status.qosClass, conditions, restarts };
  }
  for (const key of Object.keys(data ?? {}))
    if (/^(token-(id|secret)|expiration|jws-.*)$/.test(key)) data[key] = "KEY";
}

/** Objects whose names differ only by chance are listed under one path. */
async function comparableObjects(api) {
  const objects = await everyObject(api, (resource, object) => {
    withoutHistory(resource, object);
    undoTunedSettings(resource, object);
    return JSON.stringify(object);
  });
  const withoutChance = (text) => CHANCE.reduce((rest, [pattern, word]) => rest.replace(pattern, word), text);
  const byPath = {};
  for (const [path, text] of Object.entries(objects))
    if (!isTuned(path)) (byPath[withoutChance(path)] ??= []).push(JSON.parse(withoutChance(text)));
  return byPath;
}

/** Creates a cluster, waits for all its pods, and gives `look` a way to read its objects. */
async function withSettledCluster(args, look) {
  await using cluster = await createCluster({ name: "same", args });
  await eventually(async () => {
    const { items } = await cluster.get("pods", "--all-namespaces");
    expect(items.filter(({ status }) => status.containerStatuses?.[0].ready)).toHaveLength(PODS);
  });
  // A checkpoint waits until no object changes.
  await cluster.kindred(["create", "checkpoint", "settled"]);
  const api = await libraryFor(cluster).api();
  return await look(() => comparableObjects(api), cluster);
}

test("a settled cluster has the objects of a plain one, but for names, keys and the tuned settings", async () => {
  const plain = await withSettledCluster(["--plain"], (read) => read());
  await withSettledCluster([], async (read, cluster) => {
    await eventually(async () => expectSameObjects(await read(), plain), 20_000);

    // No controller replaced a pod that it found.
    const events = (await cluster.get("events", "--namespace", "kube-system")).items;
    expect(events.filter(({ reason }) => /SuccessfulDelete|Killing/.test(reason))).toEqual([]);
    const { serverVersion } = JSON.parse((await cluster.kubectl(["version", "--output", "json"])).stdout);
    const { items } = await cluster.get("pods", "--namespace", "kube-system", "--show-managed-fields");
    const ours = items.filter(({ metadata }) =>
      metadata.managedFields.some(({ manager, fieldsV1 }) => manager === "kindred" && "f:spec" in fieldsV1),
    );
    expect(ours.map(({ spec }) => spec.containers[0].name)).toEqual(
      Number(serverVersion.minor) >= 32 ? ["coredns", "kindnet-cni", "kube-proxy"] : [],
    );
  });
});
