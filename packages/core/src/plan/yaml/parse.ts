import { isAlias, isMap, isSeq, type Alias, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { quote } from "../../base/wording.ts";
import { CopyBudget, LimitError, MAX_NESTING, type Size, type TextError, TOO_DEEP } from "./limits.ts";
import { parseDocuments } from "./syntax.ts";
import { type Entry, type MapTree, resolveScalar, type ScalarTree, type Tree } from "./tree.ts";

/**
 * kind reads configs and patches with different libraries. In a config, a key may be given once and beats
 * any merged one. In a patch, the last one wins, and keys are resolved as values are.
 */
export type Dialect = "config" | "patch";

export interface Fault {
  readonly message: string;
  readonly offset: number | undefined;
}

export interface YamlDocument {
  /** After a syntax error, this is the parser's best guess. */
  readonly root: Tree;
  readonly text: string;
  readonly syntaxError: TextError | undefined;
  /** Faults that leave the rest of the document readable. */
  readonly faults: readonly Fault[];
}

/** Throws `LimitError`. */
export function parseYaml(text: string, dialect: Dialect, budget = new CopyBudget()): YamlDocument[] {
  const builder = new TreeBuilder(dialect, budget);
  return parseDocuments(text).map(({ document, syntaxError }) => {
    const root = builder.build(document.contents, document.range[0]);
    return {
      root,
      text: text.slice(document.range[0], document.range[2]),
      syntaxError,
      faults: builder.faults.splice(0),
    };
  });
}

interface Anchored extends Size {
  readonly tree: Tree;
  readonly height: number;
}

/** Aliases share their anchor's tree, so a runaway expansion is measured without being made. */
class TreeBuilder {
  readonly faults: Fault[] = [];
  readonly #anchors = new Map<string, Anchored>();
  readonly #dialect: Dialect;
  readonly #budget: CopyBudget;
  #values = 0;
  #characters = 0;
  #depth = 0;
  #deepest = 0;

  constructor(dialect: Dialect, budget: CopyBudget) {
    this.#dialect = dialect;
    this.#budget = budget;
  }

  build(node: ParsedNode | null, offset: number | undefined): Tree {
    if (node === null) return nothing(offset);
    if (isAlias(node)) return this.#follow(node);
    const before = { values: this.#values, characters: this.#characters, deepest: this.#deepest };
    this.#deepest = this.#depth;
    const tree = this.#convert(node);
    if (node.anchor !== undefined) {
      this.#anchors.set(node.anchor, {
        tree,
        values: this.#values - before.values,
        characters: this.#characters - before.characters,
        height: this.#deepest - this.#depth,
      });
    }
    this.#deepest = Math.max(this.#deepest, before.deepest);
    return tree;
  }

  #convert(node: Exclude<ParsedNode, Alias>): Tree {
    // The pair in `[a: b]` becomes a map that has no range.
    const offset = (node.range as typeof node.range | undefined)?.[0];
    this.#values++;
    if (!isMap(node) && !isSeq(node)) return this.#scalar(node);
    this.#reach(++this.#depth, offset);
    const tree: Tree = isMap(node)
      ? this.#map(node, offset)
      : { type: "list", offset, items: node.items.map((item) => this.build(item, offset)) };
    this.#depth--;
    return tree;
  }

  #scalar({ source, type, tag, range }: Scalar.Parsed): ScalarTree {
    this.#characters += source.length;
    if (tag?.startsWith("!") && source === "") {
      this.faults.push({
        message: `"!" starts a YAML tag; put text that starts with it in quotes`,
        offset: range[0],
      });
    }
    const plain = tag === undefined ? type === "PLAIN" : /:(bool|int|float|null)$/.test(tag);
    const style = type === "BLOCK_LITERAL" ? "literal" : "quoted";
    return { type: "scalar", text: source, style: plain ? "plain" : style, offset: range[0] };
  }

  #map(node: YAMLMap.Parsed, offset: number | undefined): MapTree {
    const entries = new Map<string, Entry>();
    const written = new Set<string>();
    const lastWins = this.#dialect === "patch";
    for (const pair of node.items) {
      const key = this.build(pair.key, offset);
      const value = this.build(pair.value, key.offset);
      if (key.type !== "scalar") {
        this.faults.push({ message: "a key must be text; is a template left unfilled?", offset: key.offset });
      } else if (key.text === "<<" && key.style === "plain") {
        for (const [name, entry] of this.#merged(value, key.offset)) {
          if (lastWins || !entries.has(name)) entries.set(name, entry);
        }
      } else if (!lastWins && written.has(key.text)) {
        const isHeader = this.#depth === 1 && ["kind", "apiVersion"].includes(key.text);
        const advice = isHeader
          ? `is a "---" missing before a new document?`
          : "keep one, or join their contents";
        this.faults.push({
          message: `${quote(key.text)} is given twice; ${advice}`,
          offset: key.offset,
        });
      } else {
        written.add(key.text);
        entries.set(lastWins ? String(resolveScalar(key)) : key.text, { value, offset: key.offset });
      }
    }
    return { type: "map", entries, offset };
  }

  /** The entries that a merge key brings. Of several maps, the first wins. */
  #merged(value: Tree, offset: number | undefined): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    for (const source of value.type === "list" ? value.items : [value]) {
      if (source.type === "map") {
        for (const [name, entry] of source.entries) if (!entries.has(name)) entries.set(name, entry);
      } else {
        this.faults.push({ message: `"<<" takes an alias of a map, or a list of them`, offset });
      }
    }
    return entries;
  }

  #follow({ source, range: [offset] }: Alias.Parsed): Tree {
    const anchored = this.#anchors.get(source);
    if (anchored === undefined) {
      const message = `this alias names no anchor that ends before it; put text that starts with "*" in quotes`;
      this.faults.push({ message, offset });
      return nothing(offset);
    }
    if (!this.#budget.spend(anchored)) {
      throw new LimitError(`aliases add more than ${CopyBudget.description}, which is the limit`, offset);
    }
    this.#reach(this.#depth + anchored.height, offset);
    this.#values += anchored.values;
    this.#characters += anchored.characters;
    return anchored.tree;
  }

  #reach(depth: number, offset: number | undefined): void {
    if (depth > MAX_NESTING) throw new LimitError(TOO_DEEP, offset);
    this.#deepest = Math.max(this.#deepest, depth);
  }
}

function nothing(offset: number | undefined): ScalarTree {
  return { type: "scalar", text: "", style: "plain", offset };
}
