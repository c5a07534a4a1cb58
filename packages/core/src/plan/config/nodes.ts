import { isAbsolute, posix, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DNS_NAME } from "../../base/ip.ts";
import { quote } from "../../base/wording.ts";
import type { ExtraMount, KubeadmPatches, Networking, NodeConfig, NodeRole } from "../../contract/config.ts";
import type { ConfigOptions } from "../../contract/operations.ts";
import { MAX_NODES, TOO_MANY_NODES } from "../yaml/limits.ts";
import { DEFAULT_NODE_IMAGE } from "./defaults.ts";
import { checkPortClashes, resolvePortMapping } from "./ports.ts";
import { Place } from "./problems.ts";
import type { ClusterFields, MountFields, NodeFields } from "./schema.ts";

export function resolveNodes(
  cluster: ClusterFields,
  networking: Networking,
  options: ConfigOptions,
): NodeConfig[] {
  const unplaced = new Place(cluster.place.problems, undefined);
  const listed = cluster.nodes ?? [];
  const nodes = withCounts(listed.length > 0 ? listed : [{ place: unplaced }], options, unplaced);
  if (!nodes.some((node) => roleOf(node) === "control-plane")) {
    cluster.place.key("nodes").error(`a cluster needs a control plane; add "- role: control-plane" to nodes`);
  }
  checkPortClashes(nodes, networking);

  const image = options.image === "" ? undefined : options.image;
  if (image !== undefined) checkImage(image, unplaced.at("image"));
  const { defaultImage = DEFAULT_NODE_IMAGE } = options;
  checkImage(defaultImage, unplaced.at("defaultImage"));
  return nodes.map((node) => {
    const labels = node.labels ?? {};
    if (!replacesLabels(cluster) && !replacesLabels(node)) checkLabels(labels, node.place.at("labels"));
    if (image === undefined && node.image !== undefined) checkImage(node.image, node.place.at("image"));
    return {
      role: roleOf(node),
      image: image ?? node.image ?? defaultImage,
      labels,
      extraMounts: resolveMounts(node.extraMounts ?? []),
      extraPortMappings: (node.extraPortMappings ?? []).map((mapping) =>
        resolvePortMapping(mapping, networking),
      ),
      ...resolveKubeadmPatches(node),
    };
  });
}

export function resolveKubeadmPatches(owner: ClusterFields | NodeFields): KubeadmPatches {
  return {
    kubeadmConfigPatches: owner.kubeadmConfigPatches ?? [],
    kubeadmConfigPatchesJSON6902: (owner.kubeadmConfigPatchesJSON6902 ?? []).map(
      ({ group = "", version = "", kind = "", patch = "" }) => ({ group, version, kind, patch }),
    ),
  };
}

function roleOf(node: NodeFields): NodeRole {
  return node.role ?? "control-plane";
}

/** A count is a role's total: listed nodes stay, and plain ones with their image make up the rest. */
function withCounts(listed: readonly NodeFields[], options: ConfigOptions, unplaced: Place): NodeFields[] {
  const nodes = [...listed];
  const counts = [
    { role: "control-plane", noun: "control planes", wanted: options.controlPlanes, least: 1 },
    { role: "worker", noun: "workers", wanted: options.workers, least: 0 },
  ] as const;
  for (const { role, noun, wanted, least } of counts) {
    if (wanted === undefined) continue;
    const present = listed.filter((node) => roleOf(node) === role);
    const total = nodes.length + wanted - present.length;
    if (!Number.isInteger(wanted) || wanted < least) {
      unplaced.error(`the number of ${noun} must be a whole number from ${least}, not ${wanted}`);
    } else if (wanted < present.length) {
      unplaced.error(
        `the number of ${noun} is set to ${wanted}, but the config lists ${present.length}; ` +
          "a count only adds nodes, so raise it or remove some from the config",
      );
    } else if (total > MAX_NODES) {
      unplaced.error(TOO_MANY_NODES);
    } else {
      const { image } = present[0] ?? listed[0] ?? {};
      while (nodes.length < total) nodes.push({ role, image, place: unplaced });
    }
  }
  return nodes;
}

/** Refuses a reference that an engine could take for an option, or for two arguments. */
function checkImage(image: string, place: Place): void {
  if (/^-|\s/.test(image))
    place.error(`${quote(image)} is not an image; expected one such as kindest/node:v1.34.3`);
}

/** Labels that a patch replaces never reach the kubelet, so they cannot stop it. */
function replacesLabels(owner: ClusterFields | NodeFields): boolean {
  return (owner.kubeadmConfigPatches ?? []).some((patch) => patch.includes("node-labels"));
}

/** Engines take an exact repetition as one mount, and refuse two different ones at one path. */
function resolveMounts(list: readonly MountFields[]): ExtraMount[] {
  const mounts = new Map<string, ExtraMount>();
  for (const fields of list) {
    const mount = resolveMount(fields);
    if (!mount.containerPath.startsWith("/")) continue;
    const target = posix.resolve(mount.containerPath);
    const earlier = mounts.get(target);
    if (earlier === undefined) mounts.set(target, mount);
    else if (!isDeepStrictEqual(earlier, mount)) {
      fields.place.at("containerPath").error(`${quote(target)} already has a mount in this node; keep one`);
    }
  }
  return [...mounts.values()];
}

function resolveMount({ place, hostPath = "", containerPath = "", ...options }: MountFields): ExtraMount {
  if (!place.at("containerPath").given) {
    place.error(`it needs a "containerPath"`);
  } else if (containerPath !== "" && !containerPath.startsWith("/")) {
    place
      .at("containerPath")
      .error(`it must be absolute; did you mean ${quote(posix.resolve("/", containerPath))}?`);
  }
  if (hostPath === "") place.warn(`it has no "hostPath", so the working directory is mounted`);
  if (/^~|\$[{(a-z]/i.test(hostPath)) {
    place
      .at("hostPath")
      .warn(`"~" and variables are not expanded, so ${quote(hostPath)} is taken as it stands`);
  }
  return {
    hostPath: isAbsolute(hostPath) ? hostPath : resolve(hostPath),
    containerPath,
    readOnly: options.readOnly ?? false,
    selinuxRelabel: options.selinuxRelabel ?? false,
    propagation: options.propagation ?? "None",
  };
}

const LABEL_PART = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const LABEL_RULE = `up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`;

const RESERVED_LABEL = /(^|\.)(kubernetes|k8s)\.io\//;
const OPEN_TO_KUBELETS = [
  /(^|\.)(kubelet|node)\.kubernetes\.io\//,
  /^kubernetes\.io\/(hostname|os|arch)$/,
  /^beta\.kubernetes\.io\/(instance-type|os|arch)$/,
  /^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/,
];

/** Refuses labels with which the kubelet does not start, as that would show only as a timeout. */
function checkLabels(labels: Readonly<Record<string, string>>, place: Place): void {
  for (const [key, value] of Object.entries(labels)) {
    // The kubelet gets them as one comma-separated flag, so a value can hold further labels.
    const fault = `${key}=${value}`
      .split(",")
      .filter((pair) => pair !== "")
      .map(labelFault)
      .find((found) => found !== undefined);
    if (fault !== undefined) place.key(key).error(fault);
  }
}

function labelFault(pair: string): string | undefined {
  const [key = "", value, ...rest] = pair.split("=").map((part) => part.trim());
  if (value === undefined || rest.length > 0 || (value !== "" && !LABEL_PART.test(value))) {
    return `the value in ${quote(pair)} is not valid; expected ${LABEL_RULE}`;
  }
  const slash = key.indexOf("/");
  if (!LABEL_PART.test(key.slice(slash + 1)) || (slash !== -1 && !DNS_NAME.test(key.slice(0, slash)))) {
    return `${quote(key)} is not a valid label; expected an optional "domain/", then ${LABEL_RULE}`;
  }
  if (!RESERVED_LABEL.test(key) || OPEN_TO_KUBELETS.some((pattern) => pattern.test(key))) return undefined;
  return `a kubelet may not give itself the label ${quote(key)}; set it afterwards with "kubectl label node"`;
}
