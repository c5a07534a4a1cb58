import type { JsonRecord } from "../../base/records.ts";
import type { KubeadmPatches } from "../../contract/config.ts";
import type { Operation } from "../patches/json-patch.ts";
import { readJsonPatch, readMergePatch } from "../patches/read.ts";
import { isNull, type MapTree, resolveScalar, textOf, type Tree } from "../yaml/tree.ts";
import { ARGUMENT_KEYS } from "./merge.ts";

export interface Selector {
  /** Where the patch stands, such as `kubeadmConfigPatches[0]`. */
  readonly label: string;
  readonly kind: string;
  /** Empty for any version. */
  readonly apiVersion: string;
}

export interface UserPatches {
  readonly merge: readonly (Selector & { readonly body: JsonRecord })[];
  readonly json: readonly (Selector & { readonly operations: readonly Operation[] })[];
}

/** The cluster's patches are needed once for each node. */
const parsed = new WeakMap<KubeadmPatches, UserPatches>();

export function parseUserPatches(owner: KubeadmPatches): UserPatches {
  const patches = parsed.get(owner) ?? {
    merge: owner.kubeadmConfigPatches.flatMap((text, index) =>
      readMergePatch(text).map((tree) => ({
        label: `kubeadmConfigPatches[${index}]`,
        kind: header(tree, "kind"),
        apiVersion: header(tree, "apiversion"),
        body: toPatchValue(tree, { inArguments: false, inList: false }) as JsonRecord,
      })),
    ),
    json: owner.kubeadmConfigPatchesJSON6902.map(({ group, version, kind, patch }, index) => ({
      label: `kubeadmConfigPatchesJSON6902[${index}]`,
      kind,
      apiVersion: group === "" ? version : `${group}/${version}`,
      operations: readJsonPatch(patch),
    })),
  };
  parsed.set(owner, patches);
  return patches;
}

export function matches({ kind, apiVersion }: Selector, document: JsonRecord): boolean {
  return kind === document.kind && (apiVersion === "" || apiVersion === document.apiVersion);
}

/** Go finds a field whatever its letter case. */
function header(tree: MapTree, lowerCaseKey: string): string {
  const value = [...tree.entries].findLast(([key]) => key.toLowerCase() === lowerCaseKey)?.[1].value;
  return value === undefined || isNull(value) ? "" : (textOf(value) ?? "");
}

/** A number that is given for a flag keeps its spelling. Inside a list, a null field has nothing to remove. */
function toPatchValue(tree: Tree, within: { inArguments: boolean; inList: boolean }): unknown {
  if (tree.type === "scalar") {
    const value = resolveScalar(tree);
    return within.inArguments && typeof value === "number" ? tree.text : value;
  }
  if (tree.type === "list") return tree.items.map((item) => toPatchValue(item, { ...within, inList: true }));
  const entries = [...tree.entries].filter(([, { value }]) => !(within.inList && isNull(value)));
  return Object.fromEntries(
    entries.map(([key, { value }]) => [
      key,
      toPatchValue(value, ARGUMENT_KEYS.includes(key) ? { ...within, inArguments: true } : within),
    ]),
  );
}
