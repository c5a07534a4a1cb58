import { stringify } from "smol-toml";
import { KindredError, messageOf } from "../base/errors.ts";
import { getPath, type JsonRecord, mapLeaves } from "../base/records.ts";
import { applyJsonPatch, type Operation } from "./patches/json-patch.ts";
import { applyMergePatch } from "./patches/merge-patch.ts";
import { readJsonPatch, readToml } from "./patches/read.ts";
import { repeatEdit } from "./patches/repeat-edit.ts";
import { CopyBudget } from "./yaml/limits.ts";

const CRI_PLUGIN_V2 = "io.containerd.grpc.v1.cri";
/** From config version 3, the CRI plugin is split in two. */
const CRI_RUNTIME_PLUGIN = "io.containerd.cri.v1.runtime";
const CRI_IMAGES_PLUGIN = "io.containerd.cri.v1.images";

export interface ContainerdPatches {
  /** TOML merge patches. */
  readonly merge: readonly string[];
  /** JSON patches, which are applied after all merge patches. */
  readonly json: readonly string[];
}

/** With nothing to apply, the text comes back untouched. Throws `INVALID_CONFIG`. */
export function patchContainerdConfig(
  toml: string,
  patches: ContainerdPatches,
): { toml: string; warnings: string[] } {
  if (patches.merge.length + patches.json.length === 0) return { toml, warnings: [] };
  let config = readNodeConfig(toml);
  const version = Number(config.version);
  const warnings = new Set<string>();

  for (const patch of patches.merge.map(readToml)) {
    const pinned = Number(patch.version ?? 0);
    if (pinned !== 0 && pinned !== version) {
      warnings.add(
        `A containerd patch for config version ${pinned} matches nothing: the node image's config has ` +
          `version ${version}. Write the patch for version ${version}.`,
      );
      continue;
    }
    if (
      version === 2 &&
      [CRI_RUNTIME_PLUGIN, CRI_IMAGES_PLUGIN].some((name) => getPath(patch, ["plugins", name]))
    ) {
      warnings.add(
        "A containerd patch uses the plugin names of config version 3, but the node image's config has " +
          `version 2. If it has no effect, move its settings under plugins."${CRI_PLUGIN_V2}".`,
      );
    }
    applyMergePatch(config, { ...patch, version: config.version });
  }

  const budget = new CopyBudget();
  for (const [index, text] of patches.json.entries()) {
    config = applyJsonPatch(config, readJsonPatch(text).map(withTomlIntegers), {
      label: `containerdConfigPatchesJSON6902[${index}]`,
      remedy: "Its paths must fit /etc/containerd/config.toml in the node image.",
      budget,
    });
  }
  return { toml: writeToml(config), warnings: [...warnings] };
}

/** Takes a node's config from one set of patches to another, and keeps its other changes. `original` is the image's. */
export function repatchContainerdConfig(
  toml: string,
  { original, from, to }: { original: string; from: ContainerdPatches; to: ContainerdPatches },
): string {
  const patched = (patches: ContainerdPatches): JsonRecord =>
    readNodeConfig(patchContainerdConfig(original, patches).toml);
  return writeToml(repeatEdit(readNodeConfig(toml), patched(from), patched(to)));
}

function readNodeConfig(toml: string): JsonRecord {
  try {
    const config = readToml(toml);
    if (typeof config.version !== "bigint") throw new Error("it has no version");
    return config;
  } catch (cause) {
    const message = `Cannot patch the node image's containerd config: ${messageOf(cause)}`;
    const remedy = "Use a node image built by kind, or correct /etc/containerd/config.toml in yours.";
    throw new KindredError("UNSUPPORTED_IMAGE", message, { remedy, cause });
  }
}

function withTomlIntegers(operation: Operation): Operation {
  if (!("value" in operation)) return operation;
  const value = mapLeaves(operation.value, (leaf) =>
    Number.isSafeInteger(leaf) ? BigInt(leaf as number) : leaf,
  );
  return { ...operation, value };
}

function writeToml(config: JsonRecord): string {
  try {
    return stringify(config, { numbersAsFloat: true });
  } catch (cause) {
    const message = `The patched containerd config is not TOML: ${messageOf(cause)}`;
    const remedy = "TOML has no null. Check the values in containerdConfigPatchesJSON6902.";
    throw new KindredError("INVALID_CONFIG", message, { remedy, cause });
  }
}
