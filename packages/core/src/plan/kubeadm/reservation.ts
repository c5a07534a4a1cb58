// A kubelet takes the whole machine for its own. So all beyond a node's limits is reserved, and what is allocatable
// is what the engine enforces.
import type { EngineInfo, Limits } from "../../contract/provider/index.ts";

export interface LimitedNode {
  readonly limits: Limits;
  readonly machine: Pick<EngineInfo, "cpus" | "memoryBytes">;
}

const FLAG = /(?<=--system-reserved=)(?:([^\s"]+),)?cpu=\d+m,memory=\d+Ki(?![^\s"])/;

/**
 * The value of `--system-reserved`, given what the user reserves, such as `cpu=500m,pid=100`. The user's part stays
 * in front, where `refitFlags` finds it again. Of a name that is given twice, the kubelet takes the last.
 */
export function reservation({ limits, machine }: LimitedNode, users = ""): string {
  const reserve = (name: string, total = 0, limit = total): number => {
    const own = parseQuantity(new RegExp(`(?:^|,)${name}=([^,]*)`).exec(users)?.[1] ?? "0");
    const beyond = Math.max(total - limit, 0);
    // The user's share comes out of the limit. One that does not fit there was meant for the whole machine.
    return own < limit ? own + beyond : Math.max(own, beyond);
  };
  const cpu = Math.round(reserve("cpu", machine.cpus, limits.cpus) * 1000);
  const memory = Math.ceil(reserve("memory", machine.memoryBytes, limits.memoryBytes) / 1024);
  return `${users && `${users},`}cpu=${cpu}m,memory=${memory}Ki`;
}

/** A kubelet's flags, with a reservation that `reservation` gave worked out again. */
export function refitFlags(flags: string, node: LimitedNode): string {
  return flags.replace(FLAG, (_, users: string | undefined) => reservation(node, users));
}

/** A text that is not a Kubernetes quantity counts as zero. */
function parseQuantity(text: string): number {
  const [, count, prefix = "", binary] = /^(.*?)(?:([mkKMGTPE])(i?))?$/.exec(text) ?? [];
  const power = prefix === "m" ? -1 : prefix && "KMGTPE".indexOf(prefix.toUpperCase()) + 1;
  return Number(count) * (binary ? 1024 : 1000) ** Number(power) || 0;
}
