import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseAllDocuments,
  parseDocument,
  visit,
  YAMLMap,
} from "yaml";
import { LISTS, unparsable } from "./edit.ts";

/** A kubeconfig whose top level, lists and entries each start on lines of their own. */
export interface BlockLayout {
  readonly text: string;
  readonly root: YAMLMap;
}

/** Lays out afresh, comments included, only a file that cannot be edited line by line. */
export function blockLayout(text: string, file: string): BlockLayout {
  const document = parse(text, file);
  const root = document.contents;
  if (isMap(root) && isEditable(root)) return { text, root };
  const rewritten = rewrite(document, file);
  const block = parse(rewritten, file).contents;
  if (isMap(block) && isEditable(block)) return { text: rewritten, root: block };
  throw unparsable(file, "its entries come from a merge key or from aliases that cannot be resolved");
}

function isEmpty(node: unknown): boolean {
  return node == null || (isScalar(node) && node.value === null) || (isSeq(node) && node.items.length === 0);
}

function parse(text: string, file: string): Document {
  // The library's own check for repeated keys takes quadratic time.
  const options = { uniqueKeys: false, keepSourceTokens: true, prettyErrors: false };
  const [document = parseDocument(text, options), ...others] = parseAllDocuments(text, options);
  const [error] = document.errors;
  if (error) {
    const line = text.trimEnd().slice(0, error.pos[0]).split("\n").length;
    throw unparsable(
      file,
      `line ${line} is not valid YAML (${error.code.toLowerCase().replaceAll("_", " ")})`,
    );
  }
  if (!others.every(({ contents }) => isEmpty(contents)))
    throw unparsable(file, "it holds several documents");
  if (!isEmpty(document.contents)) checkShape(document.contents, file);
  return document;
}

function checkShape(root: unknown, file: string): void {
  if (!isMap(root)) throw unparsable(file, "it is not a mapping");
  const kind = root.get("kind");
  if (typeof kind === "string" && kind !== "" && kind !== "Config") {
    throw unparsable(file, 'its "kind" is not Config');
  }
  for (const name of [...LISTS, "current-context"]) {
    const uses = root.items.filter(({ key }) => isScalar(key) && key.value === name);
    if (uses.length > 1) throw unparsable(file, `"${name}" appears more than once`);
  }
  for (const name of LISTS) {
    const list: unknown = root.get(name, true);
    if (isEmpty(list) || isAlias(list)) continue;
    if (!isSeq(list) || !list.items.every((entry) => isMap(entry) || isAlias(entry) || isEmpty(entry))) {
      throw unparsable(file, `"${name}" is not a list of entries`);
    }
  }
}

function isEditable(root: YAMLMap): boolean {
  const token = root.srcToken;
  if (token?.type !== "block-map" || token.items.some((item) => item.explicitKey)) return false;
  if (root.has("<<") && !LISTS.every((name) => root.has(name))) return false;
  return [...LISTS, "current-context"].every((name) => {
    const value: unknown = root.get(name, true);
    if (!isNode(value)) return true;
    if (value.tag !== undefined || refersOrIsReferredTo(value)) return false;
    if (isSeq(value) && value.items.length > 0) return value.flow !== true;
    return !(isScalar(value) && value.srcToken?.type === "block-scalar");
  });
}

/** Taking such a node out could break an entry elsewhere. */
function refersOrIsReferredTo(top: Node): boolean {
  let found = false;
  visit(top, {
    Node(_, node) {
      found = isAlias(node) || node.anchor !== undefined;
      return found ? visit.BREAK : undefined;
    },
  });
  return found;
}

function rewrite(document: Document, file: string): string {
  expandAliases(document, file);
  const old = document.contents;
  const root = isMap(old) ? old : new YAMLMap();
  if (old && old !== root) root.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join("\n");
  if (root.items.length === 0) {
    root.set("apiVersion", "v1");
    root.set("kind", "Config");
  }
  root.flow = false;
  for (const name of [...LISTS, "current-context"]) {
    const value: unknown = root.get(name, true);
    if (isNode(value)) delete value.tag;
    if (isSeq(value)) value.flow = value.items.length === 0;
    if (isScalar(value) && typeof value.value === "string") value.type = "QUOTE_DOUBLE";
  }
  document.contents = root;
  return document.toString({ indentSeq: false, lineWidth: 0 });
}

/** How many nodes aliases may add, beyond one for each character of the file. */
const MAX_ADDED_NODES = 20_000;

function expandAliases(document: Document, file: string): void {
  const anchored = new Map<string, Node>();
  let room = MAX_ADDED_NODES + (document.range?.[2] ?? 0);
  visit(document, {
    Node(_, node, ancestors) {
      if (--room < 0) throw unparsable(file, "its aliases expand without bound");
      if (!isAlias(node)) {
        if (node.anchor !== undefined) anchored.set(node.anchor, node);
        delete node.anchor;
        return undefined;
      }
      const source = anchored.get(node.source);
      if (!source || ancestors.includes(source))
        throw unparsable(file, "an alias refers to no finished value");
      return Object.assign(source.clone() as Node, {
        comment: node.comment,
        commentBefore: node.commentBefore,
      });
    },
  });
}
