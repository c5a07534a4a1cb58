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
