import { isMap, isNode, isScalar, isSeq, stringify, type Pair, type YAMLSeq } from "yaml";
import { KUBECTL_STYLE } from "./admin.ts";
import { type Edit, type ListName, LISTS, nextContext } from "./edit.ts";
import { blockLayout, type BlockLayout } from "./yaml-layout.ts";

interface Splice {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** Replaces only the lines of the entries concerned, so the rest of the file stays byte for byte. */
export function editYaml(original: string, edit: Edit, file: string): string {
  const layout = blockLayout(original === "" || original.endsWith("\n") ? original : `${original}\n`, file);
  const splices = [
    ...LISTS.flatMap((list) => editList(layout, list, edit)),
    ...editContext(layout, edit),
    ...addMissingKeys(layout, edit),
  ];
  if (splices.length === 0) return original;
  let position = 0;
  let result = "";
  for (const { from, to, text } of splices.toSorted((a, b) => a.from - b.from)) {
    result += layout.text.slice(position, from) + text;
    position = to;
  }
  return result + layout.text.slice(position);
}

function editList(layout: BlockLayout, name: ListName, edit: Edit): Splice[] {
  const pair = pairOf(layout, name);
  if (!pair) return [];
  const { text } = layout;
  const list = pair.value;
  const render = (column: number): string => (edit.entries ? lines([edit.entries[name]], column) : "");
  if (!isSeq(list) || list.items.length === 0) {
    if (!edit.entries) return [];
    return [setValue(text, pair, ""), insertAt(lineEnd(text, contentEnd(list)), render(indentOf(layout)))];
  }

  const dashes = dashOffsets(list);
  const column = columnAt(text, dashes[0] ?? 0);
  const ours = dashes.flatMap((dash, index) => {
    const entry = list.items[index];
    if (!isMap(entry) || entry.get("name") !== edit.name) return [];
    return [{ from: dash - column, to: lineEnd(text, contentEnd(entry)) }];
  });
  if (ours.length === 0)
    return edit.entries ? [insertAt(lineEnd(text, contentEnd(list)), render(column))] : [];
  const splices = ours.map((range, index) => ({ ...range, text: index === 0 ? render(column) : "" }));
  const emptied = !edit.entries && ours.length === list.items.length;
  return emptied ? [insertAt(afterColon(text, pair), " []"), ...splices] : splices;
}

function editContext(layout: BlockLayout, edit: Edit): Splice[] {
  const pair = pairOf(layout, "current-context");
  const context = nextContext(layout.root.get("current-context"), edit);
  if (!pair || context === undefined) return [];
  return [setValue(layout.text, pair, ` ${lines(context, 0).trimEnd()}`)];
}

function addMissingKeys(layout: BlockLayout, { name, entries }: Edit): Splice[] {
  if (!entries) return [];
  const keys = [...LISTS.map((list) => [list, [entries[list]]] as const), ["current-context", name] as const];
  const missing = keys.filter(([key]) => !pairOf(layout, key));
  if (missing.length === 0) return [];
  const end = lineEnd(layout.text, contentEnd(layout.root));
  return [insertAt(end, lines(Object.fromEntries(missing), indentOf(layout)))];
}

function pairOf({ root }: BlockLayout, name: string): Pair | undefined {
  return root.items.find(({ key }) => isScalar(key) && key.value === name);
}

function setValue(text: string, pair: Pair, value: string): Splice {
  const from = afterColon(text, pair);
  const isWritten = isNode(pair.value) && pair.value.range?.[0] !== pair.value.range?.[1];
  return { from, to: isWritten ? contentEnd(pair.value) : from, text: value };
}

function insertAt(position: number, text: string): Splice {
  return { from: position, to: position, text };
}

function lines(value: unknown, column: number): string {
  return stringify(value, KUBECTL_STYLE).replaceAll(/^(?=.)/gm, " ".repeat(column));
}

function dashOffsets({ srcToken }: YAMLSeq): number[] {
  if (srcToken?.type !== "block-seq") return [];
  const tokens = srcToken.items.flatMap((item) => item.start);
  return tokens.filter(({ type }) => type === "seq-item-ind").map(({ offset }) => offset);
}

/** Where a node's last value ends. Its own range would take in the comments that follow it. */
function contentEnd(node: unknown): number {
  if (isMap(node) && !node.flow) return contentEnd(node.items.at(-1)?.value ?? node.items.at(-1)?.key);
  if (isSeq(node) && !node.flow) return contentEnd(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

function afterColon(text: string, pair: Pair): number {
  return text.indexOf(":", contentEnd(pair.key)) + 1;
}

function lineEnd(text: string, position: number): number {
  return text.indexOf("\n", position - 1) + 1;
}

function columnAt(text: string, position: number): number {
  return position - (text.lastIndexOf("\n", position) + 1);
}

function indentOf({ root }: BlockLayout): number {
  return root.srcToken?.type === "block-map" ? root.srcToken.indent : 0;
}
