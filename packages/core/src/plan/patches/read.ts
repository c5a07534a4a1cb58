// Each reader throws a `TextError` that is placed in the patch's own text.
import { parse as parseToml, TomlError } from "smol-toml";
import { isList, isRecord, type JsonRecord } from "../../base/records.ts";
import { suggest } from "../../base/wording.ts";
import { type CopyBudget, LimitError, MAX_NESTING, TextError, TOO_DEEP } from "../yaml/limits.ts";
import { parseYaml } from "../yaml/parse.ts";
import { child, isNull, type MapTree, textOf, toJson, type Tree } from "../yaml/tree.ts";
import type { Operation } from "./json-patch.ts";

const OPS = ["add", "remove", "replace", "move", "copy", "test"] as const;
const HEADER_BEFORE_KEY = /^([ \t]*\[(?:"[^"\n]*"|[^\]"\n]){1,500}\]\]?) (?= *[\w"'])/gm;
const KEY_PART = String.raw`(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\.[ \t]*`;
/** The parser would build a table for each part, and only then could they be counted. */
const TOO_DEEP_A_KEY = new RegExp(String.raw`(?<=^|[[{,])[ \t]*(?:${KEY_PART}){${MAX_NESTING + 1}}`, "m");

/** The documents of a YAML merge patch, without the empty ones. */
export function readMergePatch(text: string, budget?: CopyBudget): MapTree[] {
  // kind ends a document at any line that starts with three dashes, and drops the rest of that line.
  const separated = text.replace(/(?<=\n---).+/g, (rest) => " ".repeat(rest.length));
  return readDocuments(separated, budget).map((root) => {
    if (root.type === "map") return root;
    const advice =
      root.type === "list"
        ? "a list of operations belongs in kubeadmConfigPatchesJSON6902"
        : `start it with a line such as "kind: ClusterConfiguration"`;
    throw new TextError(`a merge patch must be a map; ${advice}`, root.offset);
  });
}

/** The operations of a JSON patch, written as JSON or as YAML. */
export function readJsonPatch(text: string, budget?: CopyBudget): Operation[] {
  const [root] = readDocuments(text, budget);
  if (root === undefined) return [];
  if (root.type !== "list") {
    throw new TextError(`a JSON patch must be a list of operations, each with "op" and "path"`, root.offset);
  }
  return root.items.map(readOperation);
}

/** Integers are read as `bigint`, which keeps them apart from floats. */
export function readToml(text: string): JsonRecord {
  const tooDeep = TOO_DEEP_A_KEY.exec(text);
  if (tooDeep) throw new LimitError(TOO_DEEP, tooDeep.index);
  try {
    return readStrictToml(text);
  } catch (error) {
    if (error instanceof LimitError) throw error;
    // kind lets a key follow its table's header on one line, which is what YAML makes of a folded patch.
    return readStrictToml(text.replace(HEADER_BEFORE_KEY, "$1\n"));
  }
}

function readStrictToml(text: string): JsonRecord {
  try {
    const table = parseToml(text, { integersAsBigInt: true });
    if (nestsDeeperThan(MAX_NESTING, table)) throw new LimitError(TOO_DEEP, 0);
    return table;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = /^(?:Invalid TOML document: )?(.*)/.exec(error.message)?.[1] ?? "";
    const before = text.split("\n", error.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    throw new TextError(`invalid TOML: ${reason}`, before + error.column - 1);
  }
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (!isRecord(value) && !isList(value)) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(levels - 1, item));
}

function readDocuments(text: string, budget: CopyBudget | undefined): Tree[] {
  return parseYaml(text, "patch", budget).flatMap(({ root, syntaxError, faults: [fault] }) => {
    if (syntaxError) throw syntaxError;
    if (fault) throw new TextError(fault.message, fault.offset);
    return isNull(root) ? [] : [root];
  });
}

function readOperation(tree: Tree): Operation {
  const name = required(tree, "op");
  const op = OPS.find((candidate) => candidate === textOf(name)?.toLowerCase());
  if (op === undefined) throw new TextError(`unknown op; ${suggest(textOf(name) ?? "", OPS)}`, name.offset);
  const path = readPointer(required(tree, "path"));
  if (op === "remove") return { op, path };
  if (op === "move" || op === "copy") return { op, path, from: readPointer(required(tree, "from")) };
  return { op, path, value: toJson(required(tree, "value")) };
}

function required(operation: Tree, key: string): Tree {
  const value = child(operation, key);
  if (value === undefined) throw new TextError(`this operation needs "${key}"`, operation.offset);
  return value;
}

function readPointer(tree: Tree): string {
  const pointer = textOf(tree);
  if (pointer === undefined || isNull(tree) || !/^(\/|$)/.test(pointer)) {
    throw new TextError(`a path starts with "/", as in /apiServer/certSANs/-`, tree.offset);
  }
  if (pointer.split("/").length > MAX_NESTING) throw new LimitError(TOO_DEEP, tree.offset);
  return pointer;
}
