import { isList, isRecord, type JsonRecord, mapLeaves } from "../../base/records.ts";
import { applyMergePatch, type MergeRule } from "../patches/merge-patch.ts";
import { KUBEADM_V1BETA4 } from "./generate.ts";

export const ARGUMENT_KEYS: readonly string[] = ["extraArgs", "kubeletExtraArgs"];

/** Each flag's values by its name. A flag without values is one to remove. */
type Flags = Map<string, unknown[]>;

/**
 * Applies merge patches, with the two exceptions that kind makes to RFC 7386: `certSANs` are appended, and
 * arguments are merged by name. Arguments may be given as a map or a list, and come out in the form that
 * the document's API version takes.
 */
export function mergeIntoDocument(document: JsonRecord, patches: readonly JsonRecord[]): JsonRecord {
  const asList = document.apiVersion === KUBEADM_V1BETA4;
  // Until the last patch is in, these stay a Map and a Set, so that no patch has to search a list.
  const mergeArguments: MergeRule = (current, patch) => {
    if (patch === null && !asList) return undefined;
    const flags = current instanceof Map ? (current as Flags) : readFlags(current);
    for (const [name, values] of readFlags(patch)) {
      if (values.length > 0) flags.set(name, values);
      else flags.delete(name);
    }
    return flags;
  };
  const mergeNames: MergeRule = (current, patch) => {
    const names = current instanceof Set ? current : new Set(isList(current) ? current : []);
    for (const name of [patch].flat()) if (name !== null) names.add(name);
    return names;
  };
  const rules = new Map([
    ["certSANs", mergeNames],
    ...ARGUMENT_KEYS.map((key) => [key, mergeArguments] as const),
  ]);

  for (const patch of patches) applyMergePatch(document, patch, rules);
  return mapLeaves(document, (leaf) => {
    if (leaf instanceof Set) return [...(leaf as Set<unknown>)];
    return leaf instanceof Map ? writeFlags(leaf as Flags, asList) : leaf;
  }) as JsonRecord;
}

/** Gives all arguments the form that the API version takes, and string values, as kubeadm needs. */
export function normalizeArguments(document: JsonRecord): void {
  const asList = document.apiVersion === KUBEADM_V1BETA4;
  const visit = (record: JsonRecord): void => {
    for (const [key, value] of Object.entries(record)) {
      if (ARGUMENT_KEYS.includes(key)) record[key] = writeFlags(readFlags(value), asList);
      else if (isRecord(value)) visit(value);
    }
  };
  visit(document);
}

export function readFlags(value: unknown): Flags {
  const pairs = isList(value)
    ? value.filter(isRecord).map((item) => [item.name, item.value] as const)
    : Object.entries(isRecord(value) ? value : {});
  const flags: Flags = new Map();
  for (const [name, given] of pairs) {
    if (typeof name !== "string") continue;
    const values = flags.get(name) ?? [];
    if (typeof given === "number" || typeof given === "boolean") values.push(String(given));
    else if (given !== null && given !== undefined) values.push(given);
    flags.set(name, values);
  }
  return flags;
}

function writeFlags(flags: Flags, asList: boolean): unknown {
  const pairs = [...flags].flatMap(([name, values]) => values.map((value) => [name, value] as const));
  return asList ? pairs.map(([name, value]) => ({ name, value })) : Object.fromEntries(pairs);
}
