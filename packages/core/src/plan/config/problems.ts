import { KindredError } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import { quote } from "../../base/wording.ts";
import { CopyBudget } from "../yaml/limits.ts";
import { child, isNull, type Tree } from "../yaml/tree.ts";

const MOST_SHOWN = 50;
const MOST_SOUGHT = 1000;

interface Problem {
  readonly offset: number | undefined;
  readonly message: string;
}

/** Collects what is wrong with one config, to report it all at once. */
export class Problems {
  /** Shared by the config and the patches in it. */
  readonly budget = new CopyBudget();
  readonly label: string;
  readonly text: string;
  // An anchored value is checked once for each alias, but its problems are kept once.
  readonly #errors = new Map<string, Problem>();
  readonly #warnings = new Map<string, Problem>();

  constructor(label: string, text = "") {
    this.label = label;
    this.text = text;
  }

  /** Throws `INVALID_CONFIG` once there are so many that more would tell nothing. */
  error(offset: number | undefined, message: string, path = ""): void {
    add(this.#errors, offset, message, path);
    if (this.#errors.size >= MOST_SOUGHT) throw this.toError();
  }

  warn(offset: number | undefined, message: string, path = ""): void {
    add(this.#warnings, offset, message, path);
  }

  /** Throws `INVALID_CONFIG` if there are errors, and otherwise emits the warnings. */
  report(emit: Emit): void {
    if (this.#errors.size > 0) throw this.toError();
    for (const message of this.#lines(this.#warnings)) emit({ type: "warning", message });
  }

  toError(): KindredError {
    const lines = this.#lines(this.#errors);
    const count = `${this.#errors.size < MOST_SOUGHT ? "" : "at least "}${this.#errors.size}`;
    const message =
      lines.length === 1
        ? `Invalid config: ${lines.join("")}`
        : [`The config has ${count} problems:`, ...lines].join("\n  ");
    return new KindredError("INVALID_CONFIG", message);
  }

  #lines(problems: ReadonlyMap<string, Problem>): string[] {
    const lines = [...problems.values()]
      .sort((a, b) => (a.offset ?? -1) - (b.offset ?? -1))
      .slice(0, MOST_SHOWN)
      .map(({ offset, message }) => {
        if (offset === undefined) return message;
        const { line, column } = positionOf(this.text, offset);
        return `${this.label}:${line}:${column}: ${message}`;
      });
    return problems.size > MOST_SHOWN ? [...lines, `and ${problems.size - MOST_SHOWN} more`] : lines;
  }
}

function add(
  problems: Map<string, Problem>,
  offset: number | undefined,
  message: string,
  path: string,
): void {
  const key = `${offset ?? path} ${message}`;
  if (!problems.has(key))
    problems.set(key, { offset, message: path === "" ? message : `${path}: ${message}` });
}

/** Both count from 1. */
export function positionOf(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let start = 0;
  for (let end = text.indexOf("\n"); end !== -1 && end < offset; end = text.indexOf("\n", start)) {
    line++;
    start = end + 1;
  }
  return { line, column: offset - start + 1 };
}

/** A field of a config, given or not, against which problems can be reported. */
export class Place {
  readonly problems: Problems;
  readonly tree: Tree | undefined;
  readonly path: string;
  readonly #offset: number | undefined;

  constructor(problems: Problems, tree: Tree | undefined, path = "", offset = tree?.offset) {
    this.problems = problems;
    this.tree = tree;
    this.path = path;
    this.#offset = offset;
  }

  /** As in kind, a null or an empty string is the same as nothing. */
  get given(): boolean {
    const { tree } = this;
    return tree !== undefined && !isNull(tree) && (tree.type !== "scalar" || tree.text !== "");
  }

  /** A field that is absent is placed at its parent. */
  at(key: string | number): Place {
    const item = this.tree?.type === "list" && typeof key === "number" ? this.tree.items[key] : undefined;
    const tree = item ?? child(this.tree, String(key));
    const word = typeof key === "string" && /^[a-z]\w{0,40}$/i.test(key);
    const step = typeof key === "number" ? `[${key}]` : word ? `.${key}` : `[${quote(key)}]`;
    const path = this.path === "" && word ? key : this.path + step;
    return new Place(this.problems, tree, path, tree ? tree.offset : this.#offset);
  }

  /** The same field, placed at one of its keys. */
  key(key: string): Place {
    const offset = this.tree?.type === "map" ? this.tree.entries.get(key)?.offset : undefined;
    return new Place(this.problems, this.tree, this.path, offset ?? this.#offset);
  }

  error(message: string): void {
    this.problems.error(this.#offset, message, this.path);
  }

  warn(message: string): void {
    this.problems.warn(this.#offset, message, this.path);
  }
}
