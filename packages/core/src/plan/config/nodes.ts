import { quote } from "../../base/wording.ts";
import type { KubeadmPatches, Networking, NodeConfig, NodeRole } from "../../contract/config.ts";
import type { ConfigOptions } from "../../contract/operations.ts";
import { MAX_NODES, TOO_MANY_NODES } from "../yaml/limits.ts";
import type { ClusterFields, NodeFields } from "./cluster-fields.ts";
import { DEFAULT_NODE_IMAGE } from "./defaults.ts";
import { checkLabels } from "./labels.ts";
import { resolveMounts } from "./mounts.ts";
import { checkPortClashes, resolvePortMapping } from "./ports.ts";
import { Place } from "./problems.ts";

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

/** An engine could take such a reference for an option, or for two arguments. */
function checkImage(image: string, place: Place): void {
  if (/^-|\s/.test(image))
    place.error(`${quote(image)} is not an image; expected one such as kindest/node:v1.34.3`);
}

/** Labels that a patch replaces never reach the kubelet, so they cannot stop it. */
function replacesLabels(owner: ClusterFields | NodeFields): boolean {
  return (owner.kubeadmConfigPatches ?? []).some((patch) => patch.includes("node-labels"));
}
