import { KindredError } from "../base/errors.ts";
import { formatSize } from "../base/sizes.ts";
import type { Config } from "../contract/config.ts";
import type { NamedNode } from "../contract/names.ts";
import type { EngineInfo, Limits } from "../contract/provider/index.ts";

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
    const [wanted, available] =
      (limits.cpus ?? 0) > cpus
        ? [`${limits.cpus ?? 0} CPUs`, cpus]
        : (limits.memoryBytes ?? 0) > memoryBytes
          ? [formatSize(limits.memoryBytes ?? 0), formatSize(memoryBytes)]
          : [];
    if (wanted === undefined) continue;
    throw new KindredError(
      "HOST_UNSUITABLE",
      `node "${node.name}" is limited to ${wanted}, but the engine has only ${available}`,
      { remedy: "Lower the limit, or give the engine's virtual machine more." },
    );
  }
}

/**
 * The value of the kubelet's `--system-reserved`. A kubelet takes the whole machine for its own, so all beyond
 * the limits is reserved, and what is allocatable is what the engine enforces.
 */
export function reservation(limits: Limits, { cpus = 0, memoryBytes = 0 }: EngineInfo): string {
  const beyond = (total: number, limit = total): number => Math.max(total - limit, 0);
  const cpu = Math.round(beyond(cpus, limits.cpus) * 1000);
  return `cpu=${cpu}m,memory=${Math.ceil(beyond(memoryBytes, limits.memoryBytes) / 1024)}Ki`;
}

/** Matches the flag in the form that `reservation` gives, and so not one from a user's patch. */
export const RESERVATION_FLAG = /(?<=--system-reserved=)cpu=\d+m,memory=\d+Ki\b/;
