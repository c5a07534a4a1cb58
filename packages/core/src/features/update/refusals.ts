// What no update can do. Pure.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { KindredError } from "../../base/errors.ts";
import { quote } from "../../base/wording.ts";
import type { Config, ExtraMount } from "../../contract/config.ts";
import { containerName, needsBalancer, networkName } from "../../contract/names.ts";
import { liesInMount } from "../../kernel/node/user-mounts.ts";
import { configOfNode } from "../../plan/nodes.ts";
import { CLUSTER_RULES, EXTENSION_RULES, NETWORKING_RULES, type Rules, rulesOf } from "./fields.ts";
import type { PresentNode, Shape, Target } from "./target.ts";

/** A mount that came or went over or in one of these would take from a node what it is. */
const VITAL_PATHS = [
  "/etc/kubernetes/admin.conf",
  "/etc/kubernetes/pki/ca.crt",
  "/kind/kindred.json",
  "/var/lib/containerd",
  "/var/lib/etcd/member",
  "/var/lib/kindred",
  "/var/lib/kindred-change",
  "/var/lib/kindred-node",
  "/var/lib/kubelet/pki",
];

export interface Refusal {
  readonly field: string;
  readonly reason: string;
  readonly remedy?: string;
}

/** `from` and the target's config are both without the addons' ports. */
export function refusalsOf(from: Config, { config: to, names }: Target, shape: Shape): Refusal[] {
  const staying = shape.nodes.filter(({ name }) => names.includes(name));
  const modes = [from, to].map(({ cluster }) => cluster.networking.kubeProxyMode);
  const refusals = [
    ...fixedFields(CLUSTER_RULES, [from.cluster, to.cluster]).map((each) => ({
      ...each,
      remedy: `To update ${quote(from.cluster.name)} from this config, take the name out of it.`,
    })),
    ...fixedFields(NETWORKING_RULES, [from.cluster.networking, to.cluster.networking], "networking."),
    ...fixedFields(EXTENSION_RULES, [withNetworkName(from).extensions, withNetworkName(to).extensions]),
    ...staying.flatMap((node) => [...otherImage(node, from, to), ...vitalMounts(node, from, to)]),
  ];
  if (modes[0] !== modes[1] && modes.includes("none"))
    refusals.push({
      field: "networking.kubeProxyMode",
      reason: "with none, the nodes' rules for Services belong to another program than kube-proxy",
    });
  if (!shape.hasBalancer && needsBalancer(to.cluster.nodes))
    refusals.push({
      field: "nodes",
      reason:
        "a second control plane needs an API balancer, and the nodes and certificates name the only one",
    });
  return refusals;
}

export function refuse(cluster: string, refusals: readonly Refusal[]): void {
  if (refusals.length === 0) return;
  const lines = new Set(refusals.map(({ field, reason }) => `\n  ${field}: ${reason}`));
  const usual = "Keep what `kindred get config` prints for these, or create another cluster with them.";
  const remedy = [...new Set(refusals.map(({ remedy = usual }) => remedy))].join("\n");
  const message = `this cannot change in cluster "${cluster}", so nothing was changed:${[...lines].join("")}`;
  throw new KindredError("UPDATE_REFUSED", message, { remedy });
}

/** The mounts of a node that an update takes away, adds, or gives another source. */
export function movedMounts(
  node: Pick<PresentNode, "name" | "role">,
  from: Config,
  to: Config,
): ExtraMount[] {
  const [before = [], after = []] = [from, to].map(({ cluster }) => configOfNode(cluster, node).extraMounts);
  const isIn = (mounts: readonly ExtraMount[], { hostPath, containerPath }: ExtraMount): boolean =>
    mounts.some((other) => other.hostPath === hostPath && other.containerPath === containerPath);
  return [...before.filter((mount) => !isIn(after, mount)), ...after.filter((mount) => !isIn(before, mount))];
}

/** The one of two paths that lies in the other, if either does. */
export function innerOf(first: string, second: string): string | undefined {
  if (liesInMount(first, [{ containerPath: second }])) return first;
  return liesInMount(second, [{ containerPath: first }]) ? second : undefined;
}

function fixedFields<Fields>(rules: Rules<Fields>, [from, to]: [Fields, Fields], prefix = ""): Refusal[] {
  return rulesOf(rules).flatMap(([field, rule]) =>
    "fixed" in rule && !isDeepStrictEqual(from[field], to[field])
      ? { field: prefix + field, reason: rule.fixed }
      : [],
  );
}

function withNetworkName(config: Config): Config {
  const network = { ...config.extensions.network, name: networkName(config) };
  return { ...config, extensions: { ...config.extensions, network } };
}

function otherImage({ name, role, own }: PresentNode, from: Config, to: Config): Refusal[] {
  const present = configOfNode(from.cluster, { name, role, image: own.image }).image;
  const wanted = configOfNode(to.cluster, { name, role }).image;
  if (present === wanted) return [];
  return [
    {
      field: `image of ${name}`,
      reason: `it has ${quote(present)}, and another image takes an upgrade`,
      remedy: `Give the image that the cluster has, or leave it out. For a later version, run \`kindred upgrade cluster --name ${from.cluster.name} --image ${wanted}\` first.`,
    },
  ];
}

function vitalMounts(node: PresentNode, from: Config, to: Config): Refusal[] {
  const paths = [...VITAL_PATHS, ...(node.etcdFolder ? [posix.join(node.etcdFolder, "member")] : [])];
  return movedMounts(node, from, to)
    .filter(({ containerPath }) => paths.some((path) => innerOf(path, containerPath) !== undefined))
    .map(({ containerPath }) => ({
      field: `extraMounts of ${node.name}`,
      reason: `${containerPath} holds the node's own state, which it would no longer find`,
    }));
}

/** Only the first control plane publishes the addons' ports, and `delete node` may have removed it. */
export function portsWithoutNode(from: Config, to: Config, { names }: Target): Refusal[] {
  const first = { name: containerName(from.cluster.name, "control-plane"), role: "control-plane" } as const;
  const [before = [], after = []] = [from, to].map(
    ({ cluster }) => configOfNode(cluster, first).extraPortMappings,
  );
  const isNew = after.some((port) => !before.some((other) => isDeepStrictEqual(port, other)));
  if (names.includes(first.name) || !isNew) return [];
  return [
    {
      field: "nodes",
      reason: `an addon needs host ports of ${first.name}, which was deleted`,
      remedy: "Ask for one more control plane as well, which brings that node back.",
    },
  ];
}
