import { KindredError } from "../base/errors.ts";
import { quote } from "../base/wording.ts";
import type { NodeRole } from "../contract/config.ts";
import type { NamedNode } from "../contract/names.ts";
import type { AddNodeOptions } from "../contract/operations.ts";
import type { Labels } from "../contract/provider/index.ts";
import { CPUS_EXPECTED, MEMORY_EXPECTED, parseCpus, parseMemory, whyTooSmall } from "./config/quantities.ts";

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
