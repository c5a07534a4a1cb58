// RFC 6902 as kind applies it. Unlike in the npm packages, negative indexes count from the end of a list.
import { isDeepStrictEqual } from "node:util";
import { KindredError } from "../../base/errors.ts";
import { clone, getOwn, isList, isRecord, type JsonRecord, setOwn } from "../../base/records.ts";
import { quote } from "../../base/wording.ts";
import { CopyBudget, MAX_NESTING, TOO_DEEP } from "../yaml/limits.ts";

export type Operation =
  | { readonly op: "add" | "replace" | "test"; readonly path: string; readonly value: unknown }
  | { readonly op: "move" | "copy"; readonly path: string; readonly from: string }
  | { readonly op: "remove"; readonly path: string };

export interface JsonPatchContext {
  /** Names the patch and its target in errors. */
  readonly label: string;
  readonly remedy: string;
  readonly budget: CopyBudget;
}

class Inapplicable extends Error {}

/** Changes `document` in place, and returns it or what has replaced it. Throws `INVALID_CONFIG`. */
export function applyJsonPatch(
  document: JsonRecord,
  operations: readonly Operation[],
  { label, remedy, budget }: JsonPatchContext,
): JsonRecord {
  const holder = { "": document };
  for (const [index, operation] of operations.entries()) {
    try {
      apply(holder, operation, budget);
      if (!isRecord(holder[""])) throw new Inapplicable("the document must stay a map");
    } catch (error) {
      if (!(error instanceof Inapplicable)) throw error;
      const which = `operation ${index + 1} (${operation.op} ${quote(operation.path)})`;
      throw new KindredError("INVALID_CONFIG", `${label} fails at ${which}: ${error.message}`, { remedy });
    }
  }
  return holder[""];
}

function apply(holder: JsonRecord, operation: Operation, budget: CopyBudget): void {
  const target = (): PatchTarget => locate(holder, operation.path);
  switch (operation.op) {
    case "add":
      target().add(clone(operation.value));
      break;
    case "remove":
      target().remove();
      break;
    case "replace":
      target().replace(clone(operation.value));
      break;
    case "test":
      if (isDeepStrictEqual(clone(target().peek() ?? null), clone(operation.value))) return;
      throw new Inapplicable("the value there is a different one");
    case "copy":
    case "move": {
      const source = locate(holder, operation.from);
      const value = source.get();
      charge(value, operation.path.split("/").length - 1, budget);
      if (operation.op === "move") source.remove();
      target().add(clone(value));
    }
  }
}

function charge(value: unknown, depth: number, budget: CopyBudget): void {
  if (depth > MAX_NESTING) throw new Inapplicable(TOO_DEEP);
  if (!budget.spend({ values: 1, characters: typeof value === "string" ? value.length : 0 })) {
    throw new Inapplicable(`more than ${CopyBudget.description} is copied or moved, which is the limit`);
  }
  const children = isRecord(value) ? Object.entries(value).flat() : value;
  if (isList(children)) for (const item of children) charge(item, depth + 1, budget);
}

/** The pointer's first, empty token is the document's key in `holder`. */
function locate(holder: JsonRecord, pointer: string): PatchTarget {
  const tokens = pointer.split("/");
  let slot = new PatchTarget(holder, "", "");
  for (const token of tokens.slice(1)) slot = slot.enter(token);
  return slot;
}

/** A place in a map or a list, which may be empty. */
class PatchTarget {
  readonly #parent: JsonRecord | unknown[];
  readonly #key: string;
  readonly #pointer: string;

  constructor(parent: JsonRecord | unknown[], key: string, pointer: string) {
    this.#parent = parent;
    this.#key = key;
    this.#pointer = pointer;
  }

  enter(token: string): PatchTarget {
    const value = this.get();
    if (!isRecord(value) && !isList(value)) {
      throw new Inapplicable(`${quote(this.#pointer)} is neither a map nor a list`);
    }
    return new PatchTarget(
      value,
      token.replaceAll("~1", "/").replaceAll("~0", "~"),
      `${this.#pointer}/${token}`,
    );
  }

  peek(): unknown {
    return isList(this.#parent)
      ? this.#parent[this.#index(this.#parent.length)]
      : getOwn(this.#parent, this.#key);
  }

  get(): unknown {
    const value = this.peek();
    if (value === undefined) throw new Inapplicable(`${quote(this.#pointer)} does not exist`);
    return value;
  }

  add(value: unknown): void {
    if (!isList(this.#parent)) setOwn(this.#parent, this.#key, value);
    else if (this.#key === "-") this.#parent.push(value);
    else this.#parent.splice(this.#index(this.#parent.length + 1), 0, value);
  }

  replace(value: unknown): void {
    this.get();
    if (isList(this.#parent)) this.#parent[this.#index(this.#parent.length)] = value;
    else setOwn(this.#parent, this.#key, value);
  }

  remove(): void {
    this.get();
    if (isList(this.#parent)) this.#parent.splice(this.#index(this.#parent.length), 1);
    else setOwn(this.#parent, this.#key, undefined);
  }

  #index(places: number): number {
    if (!/^-?\d+$/.test(this.#key)) {
      throw new Inapplicable(
        `${quote(this.#pointer)} is in a list, so it must end in an index, or in "-" to append`,
      );
    }
    const index = Number(this.#key);
    if (index >= places || index < -places)
      throw new Inapplicable(`${quote(this.#pointer)} is beyond the list's end`);
    return index < 0 ? places + index : index;
  }
}
