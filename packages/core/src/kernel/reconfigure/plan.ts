// What it takes to bring one node from one state to another. It is pure.
import { getPath } from "../../base/records.ts";
import type { AddonFile } from "../../contract/cluster.ts";
import type { ContainerSpec, Limits } from "../../contract/provider/index.ts";
import { activeAddons, nodeSettings } from "../../plan/addons.ts";
import { planNodeContainer } from "../../plan/containers.ts";
import { readFlags } from "../../plan/kubeadm/merge.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";
import { limitsOf, ownSettingsLabels } from "../../plan/nodes.ts";
import { CONTAINERD_CONFIG } from "../node/containerd.ts";
import { BUNDLE } from "../node/trust.ts";
import { liesInMount } from "../node/user-mounts.ts";
import {
  configOf,
  type Documents,
  documentsOf,
  isSame,
  type NodeFacts,
  type NodeState,
  omit,
} from "./documents.ts";
import { needsNewContainer } from "./limits.ts";

/** Each needs those before it. */
export const COMPONENTS = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"] as const;

export type Component = (typeof COMPONENTS)[number];
export type Program = "containerd" | "kubelet" | Component;
/** What kubeadm writes. `resource-managers` is the kubelet's note of the CPUs and memory that it has given to pods. */
export type Part = "kubelet" | "resource-managers" | Component | "etcd-certificates" | "api-certificate";

export interface NodeChange {
  /** Its container is made again, so all its pods restart. */
  readonly remakes: boolean;
  /** The programs whose settings change. Unless the node is remade, its other pods keep running. */
  readonly restarts: readonly Program[];
  readonly rewrites: readonly Part[];
  /** The remade container begins with its image's containerd config and CA bundle. */
  readonly resetsRuntime: boolean;
  /** The kubeadm fields that differ, and cannot change in a cluster. */
  readonly fixed: readonly string[];
}

export interface NodeChangeInput extends NodeFacts {
  readonly from: NodeState;
  readonly to: NodeState;
  /** The Kubernetes of the image that the node moves to. Without it, the node keeps the image that it has. */
  readonly newVersion?: KubernetesVersion | undefined;
}

/** A cluster's data, addresses and identities rest on these. */
const FIXED = {
  cluster: [
    "clusterName",
    "certificatesDir",
    "controlPlaneEndpoint",
    "networking",
    "etcd.external",
    "etcd.local.dataDir",
  ],
  init: ["localAPIEndpoint", "nodeRegistration.name", "nodeRegistration.criSocket", "skipPhases"],
  kubelet: ["cgroupDriver", "cgroupRoot", "staticPodPath"],
} as const;
const FIXED_FLAGS = ["hostname-override", "node-ip", "provider-id", "root-dir"];

export function planNodeChange(input: NodeChangeInput): NodeChange {
  const { from, to, newVersion } = input;
  const before = documentsOf(input, from);
  const after = documentsOf({ ...input, version: newVersion ?? input.version }, to);
  const differs = (pick: (state: NodeState, documents: Documents) => unknown): boolean =>
    !isSame(pick(from, before), pick(to, after));

  const isCovered = (...paths: string[]): boolean =>
    [from, to].some((state) => paths.some((path) => liesInMount(path, configOf(input, state).extraMounts)));
  const addonPatchesDiffer = differs(
    ({ record }) => nodeSettings(input.addons, record.config).containerdConfigPatches,
  );
  const needsOriginals =
    newVersion !== undefined ||
    (addonPatchesDiffer && isCovered(CONTAINERD_CONFIG)) ||
    differs(({ record: { env, config } }) => [
      env,
      config.cluster.containerdConfigPatches,
      config.cluster.containerdConfigPatchesJSON6902,
    ]);
  const limits = (state: NodeState): Limits | undefined =>
    limitsOf(state.record.config, configOf(input, state));
  const remakes =
    needsOriginals ||
    differs((state) => containerOf(input, state)) ||
    needsNewContainer(input.engine, limits(from), limits(to));
  const addonPaths = [from, to].flatMap(({ record }) => record.addonFiles.map(({ path }) => path));
  const resetsRuntime = needsOriginals || (remakes && isCovered(CONTAINERD_CONFIG, BUNDLE, ...addonPaths));

  const [partsBefore, partsAfter] = [inputsOfParts(input, from, before), inputsOfParts(input, to, after)];
  const rewrites = (Object.keys(partsAfter) as Part[]).filter(
    (part) => !isSame(partsBefore[part], partsAfter[part]),
  );
  // The API server waits long for an etcd that has gone, and keeps that from stopping.
  const components = COMPONENTS.filter(
    (name) => rewrites.includes(name) || (name === "kube-apiserver" && rewrites.includes("etcd")),
  );
  const restartsKubelet =
    resetsRuntime ||
    components.length > 0 ||
    differs((state, documents) => kubeletInputs(input, state, documents, "node-labels")) ||
    changedAddonFiles(input).some((file) => isForKubelet(input, file));
  const restartsContainerd =
    resetsRuntime || addonPatchesDiffer || differs(({ record }) => record.certificates ?? []);
  const restarts: Program[] = [
    ...(restartsContainerd ? (["containerd"] as const) : []),
    ...(restartsKubelet ? (["kubelet"] as const) : []),
    ...components,
  ];
  return { remakes, restarts, rewrites, resetsRuntime, fixed: fixedFields(before, after) };
}

/** A change that does all that both do. */
export function bothChanges(a: NodeChange, b: NodeChange): NodeChange {
  return {
    remakes: a.remakes || b.remakes,
    resetsRuntime: a.resetsRuntime || b.resetsRuntime,
    restarts: [...new Set([...a.restarts, ...b.restarts])],
    rewrites: [...new Set([...a.rewrites, ...b.rewrites])],
    fixed: [],
  };
}

/** Those that are new or have other content. Where an early record does not tell, its addon's settings do. */
export function changedAddonFiles({ from, to }: Pick<NodeChangeInput, "from" | "to">): AddonFile[] {
  const settings = ({ record }: NodeState, key = ""): unknown => record.config.extensions.addons[key];
  return to.record.addonFiles.filter(({ path, mode, sha256, addon }) => {
    const old = from.record.addonFiles.find((file) => file.path === path);
    if (!old || old.mode !== mode) return true;
    return sha256 ? old.sha256 !== sha256 : !isSame(settings(from, addon), settings(to, addon));
  });
}

function isForKubelet({ addons, to: { record } }: NodeChangeInput, file: AddonFile): boolean {
  const owners = activeAddons(addons, record.config).filter(({ addon }) => addon.key === file.addon);
  const { kubeletArgs } = nodeSettings(
    owners.map(({ addon }) => addon),
    record.config,
  );
  return Object.keys(kubeletArgs).length > 0;
}

/** A label names a node's image only while the config names another, which is no reason to remake it. Limits count apart. */
function containerOf(facts: NodeFacts, state: NodeState): ContainerSpec {
  const spec = planNodeContainer(state.record, configOf(facts, state));
  const labels = omit(spec.labels, ...Object.keys(ownSettingsLabels({ image: "", limits: {} })));
  return { ...spec, limits: {}, labels: labels as ContainerSpec["labels"] };
}

/** For each part that the node has, all that kubeadm writes it from. */
function inputsOfParts(
  facts: NodeFacts,
  state: NodeState,
  documents: Documents,
): Partial<Record<Part, unknown>> {
  const { cluster, init, kubelet } = documents;
  const flags = Object.fromEntries(kubeletFlags(documents));
  const ofKubelet = {
    kubelet: kubeletInputs(facts, state, documents),
    "resource-managers": Object.entries({ ...kubelet, ...flags }).filter(([key]) =>
      /(cpu|memory)-?manager|reserved/i.test(key),
    ),
  };
  if (facts.role === "worker") return ofKubelet;

  // kubeadm gives the components the proxy variables that it runs with.
  const general = omit(cluster, "apiServer", "controllerManager", "scheduler", "etcd", "dns", "proxy");
  const shared = [general, init.patches, patchSources(facts, state, documents), state.record.env];
  const ofEtcd = {
    etcd: [shared, cluster.etcd],
    "etcd-certificates": ["serverCertSANs", "peerCertSANs"].map((key) =>
      getPath(cluster, ["etcd", "local", key]),
    ),
  };
  return {
    ...ofKubelet,
    ...(getPath(cluster, ["etcd", "external"]) === undefined && ofEtcd),
    "api-certificate": getPath(cluster, ["apiServer", "certSANs"]),
    "kube-apiserver": [shared, cluster.apiServer],
    "kube-controller-manager": [shared, cluster.controllerManager],
    "kube-scheduler": [shared, cluster.scheduler],
  };
}

function kubeletInputs(
  facts: NodeFacts,
  state: NodeState,
  documents: Documents,
  ignoredFlag?: string,
): unknown {
  const { cluster, init, kubelet } = documents;
  const flags = [...kubeletFlags(documents)].filter(([name]) => name !== ignoredFlag);
  const patches = [init.patches, patchSources(facts, state, documents)];
  return [cluster.kubernetesVersion, kubelet, Object.fromEntries(flags), patches];
}

export function kubeletFlags({ init }: Documents): ReturnType<typeof readFlags> {
  return readFlags(getPath(init, ["nodeRegistration", "kubeletExtraArgs"]));
}

/** The mounts that bring kubeadm's patch files. */
function patchSources(facts: NodeFacts, state: NodeState, { init }: Documents): unknown {
  const directory = getPath(init, ["patches", "directory"]);
  if (typeof directory !== "string") return [];
  return configOf(facts, state).extraMounts.filter(
    (mount) => liesInMount(directory, [mount]) || mount.containerPath.startsWith(`${directory}/`),
  );
}

function fixedFields(before: Documents, after: Documents): string[] {
  const fields = (["cluster", "init", "kubelet"] as const).flatMap((key) =>
    FIXED[key]
      .filter((path) => !isSame(getPath(before[key], path.split(".")), getPath(after[key], path.split("."))))
      .map((path) => `${String(after[key].kind)}.${path}`),
  );
  const flags = FIXED_FLAGS.filter(
    (name) => !isSame(kubeletFlags(before).get(name), kubeletFlags(after).get(name)),
  );
  return [...fields, ...flags.map((name) => `kubeletExtraArgs.${name}`)];
}
