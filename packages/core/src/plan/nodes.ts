// One node's settings: those from the config, those that `create node` gave it, and its limits.
import { isDeepStrictEqual } from "node:util";
import { KindredError } from "../base/errors.ts";
import { formatSize } from "../base/sizes.ts";
import { quote } from "../base/wording.ts";
import type { ClusterConfig, Config, NodeConfig, NodeRole } from "../contract/config.ts";
import { containerName, type NamedNode, nameNodes } from "../contract/names.ts";
import type { AddNodeOptions } from "../contract/operations.ts";
import type { Container, EngineInfo, Labels, Limits } from "../contract/provider/index.ts";
import { CPUS_EXPECTED, MEMORY_EXPECTED, parseCpus, parseMemory, whyTooSmall } from "./config/quantities.ts";

export function nextFreeName(cluster: string, role: NodeRole, taken: ReadonlySet<string>): string {
  for (let ordinal = 1; ; ordinal++) {
    const name = containerName(cluster, role, ordinal);
    if (!taken.has(name)) return name;
  }
}

export function configOfNode(
  cluster: ClusterConfig,
  { name, role, image, limits }: Pick<NamedNode, "name" | "role"> & OwnSettings,
): NamedNode {
  return {
    ...templateOf(cluster, name, role),
    ...(image !== undefined && { image }),
    ...(limits && { limits }),
  };
}

/**
 * A node that the config names is as the config has it. Any other gets what all the config's nodes of its
 * role have in common, apart from host ports, which two nodes cannot share.
 */
function templateOf(cluster: ClusterConfig, name: string, role: NodeRole): NamedNode {
  const configured = nameNodes(cluster.name, cluster.nodes).find((node) => node.name === name);
  if (configured) return configured;
  const peers = cluster.nodes.filter((node) => node.role === role);
  const shared = <T>(itemsOf: (node: NodeConfig) => readonly T[]): T[] => {
    const [first = [], ...others] = peers.map(itemsOf);
    return first.filter((item) =>
      others.every((items) => items.some((other) => isDeepStrictEqual(item, other))),
    );
  };
  return {
    name,
    role,
    image: ((peers[0] ?? cluster.nodes[0]) as NodeConfig).image,
    labels: Object.fromEntries(shared((node) => Object.entries(node.labels))),
    extraMounts: shared((node) => node.extraMounts),
    extraPortMappings: [],
    kubeadmConfigPatches: shared((node) => node.kubeadmConfigPatches),
    kubeadmConfigPatchesJSON6902: shared((node) => node.kubeadmConfigPatchesJSON6902),
  };
}

/** What `create node` can make different in one node. The cluster's record does not hold it. */
export type OwnSettings = Partial<Pick<NamedNode, "image" | "limits">>;

const IMAGE_LABEL = "io.kindred.image.v1";
/** `CPUS/BYTES`, with nothing for one that is not limited. */
const LIMITS_LABEL = "io.kindred.limits.v1";

export function ownSettingsLabels({ image, limits }: OwnSettings): Labels {
  return {
    ...(image !== undefined && { [IMAGE_LABEL]: image }),
    ...(limits && { [LIMITS_LABEL]: [limits.cpus, limits.memoryBytes].join("/") }),
  };
}

export function ownSettings(labels: Labels): OwnSettings {
  const image = labels[IMAGE_LABEL];
  const [cpus, memoryBytes] = labels[LIMITS_LABEL]?.split("/").map(Number) ?? [];
  const limits = { ...(cpus && { cpus }), ...(memoryBytes && { memoryBytes }) };
  return { ...(image !== undefined && { image }), ...(LIMITS_LABEL in labels && { limits }) };
}

/** A label cannot change, so the limits that the engine reports go before those that the container was made with. */
export function withPresentLimits(container: Container): Container {
  if (!container.limits) return container;
  const limits = { ...ownSettings(container.labels).limits, ...container.limits };
  return { ...container, labels: { ...container.labels, ...ownSettingsLabels({ limits }) } };
}

/** Checks what a caller asks for. Rejects with `INVALID_ARGUMENT`. */
export function readOwnSettings({ image, cpus, memory }: AddNodeOptions, role: NodeRole): OwnSettings {
  const refuse = (message: string): never => {
    throw new KindredError("INVALID_ARGUMENT", message);
  };
  const read = (
    given: number | string | undefined,
    parse: typeof parseCpus,
    expected: string,
  ): number | undefined =>
    given === undefined
      ? undefined
      : (parse(String(given)) ?? refuse(`${quote(String(given))} is not ${expected}`));
  // An engine could take such a reference for an option, or for two arguments.
  if (image !== undefined && /^(-|$)|\s/.test(image))
    refuse(`${quote(image)} is not an image, such as kindest/node:v1.34.3`);
  const limits = {
    cpus: read(cpus, parseCpus, CPUS_EXPECTED),
    memoryBytes: read(memory, parseMemory, MEMORY_EXPECTED),
  };
  const fault = whyTooSmall(limits, role);
  return fault === undefined ? { image, limits } : refuse(fault);
}

/** A node's own limits go before those for its name, and those before its role's. */
export function limitsOf({ extensions: { resources = {} } }: Config, node: NamedNode): Limits | undefined {
  const levels = [node.limits, resources[node.name], resources[node.role]];
  const first = (key: keyof Limits): number | undefined => levels.find((level) => level?.[key])?.[key];
  const [cpus, memoryBytes] = [first("cpus"), first("memoryBytes")];
  return (cpus ?? memoryBytes) ? { ...(cpus && { cpus }), ...(memoryBytes && { memoryBytes }) } : undefined;
}

export function checkLimitsFit(config: Config, nodes: readonly NamedNode[], engine: EngineInfo): void {
  for (const node of nodes) {
    const limits = limitsOf(config, node);
    if (!limits) continue;
    const { cpus, memoryBytes } = engine;
    if (!engine.capabilities.limitsResources || !cpus || !memoryBytes) {
      throw new KindredError("HOST_UNSUITABLE", "this provider cannot limit a node's CPU or memory", {
        remedy: "Leave out the limits, or upgrade the provider.",
      });
    }
    if (limits.cpus && limits.cpus > cpus) throw beyondEngine(node, `${limits.cpus} CPUs`, String(cpus));
    if (limits.memoryBytes && limits.memoryBytes > memoryBytes)
      throw beyondEngine(node, formatSize(limits.memoryBytes), formatSize(memoryBytes));
  }
}

function beyondEngine({ name }: NamedNode, limit: string, available: string): KindredError {
  const message = `node "${name}" is limited to ${limit}, but the engine has only ${available}`;
  const remedy = "Lower the limit, or give the engine's virtual machine more.";
  return new KindredError("HOST_UNSUITABLE", message, { remedy });
}
