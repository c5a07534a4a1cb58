// Parsing takes a second or more for each megabyte, so aliases are measured from the text alone. Words that only
// look like an anchor and its alias, as in a script, count too.

const MARK = /(?<![^\s[{,:])[&*][\w-]+/g;
const FLOW_TOKEN = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*'|[[\]{}]/g;
const FLOW_START = /^&[\w-]+\s+(?:!\S*\s+)?["'[{]/;
const LINE_START = /\n( *)(?=[^\s#])(-\s)?/g;
/** What an anchor or an alias costs at least, which bounds how many are looked at. */
const LEAST = 64;

interface Anchor {
  readonly start: number;
  /** How many aliases come before it. */
  readonly index: number;
  size?: number;
}

/** About how many characters a document's aliases add to it. It stops counting once that is above `most`. */
export function aliasGrowth(text: string, most: number): number {
  if (!text.includes("&") || !text.includes("*")) return 0;
  const anchors = new Map<string, Anchor>();
  const aliases: { readonly start: number; readonly size: number }[] = [];
  const sizeOf = ({ start, index }: Anchor, firstUse: number): number => {
    const end =
      start +
      lengthOfNode(
        text.slice(start, Math.min(firstUse, start + most + 1)),
        text.slice(text.lastIndexOf("\n", start) + 1, start),
      );
    let size = Math.max(end - start, LEAST);
    for (let next = index; (aliases[next]?.start ?? end) < end; next++) size += aliases[next]?.size ?? 0;
    return size;
  };

  let growth = 0;
  for (const { 0: mark, index: start } of text.matchAll(MARK)) {
    const name = mark.slice(1);
    const anchor = anchors.get(name);
    if (mark.startsWith("&")) {
      anchors.set(name, { start, index: aliases.length });
      if (!anchor) growth += LEAST;
    } else if (anchor) {
      anchor.size ??= sizeOf(anchor, start);
      aliases.push({ start, size: anchor.size });
      growth += anchor.size;
    }
    if (growth > most) break;
  }
  return growth;
}

/** How much of a text that starts with an anchor belongs to it. `before` is the rest of its first line. */
function lengthOfNode(text: string, before: string): number {
  if (FLOW_START.test(text)) {
    let depth = 0;
    for (const { 0: token, index } of text.matchAll(FLOW_TOKEN)) {
      depth += "[{".includes(token) ? 1 : "]}".includes(token) ? -1 : 0;
      if (depth === 0) return index + token.length;
    }
    return text.length;
  }
  const column = before.search(/[^ -]|$/);
  const followsKey = column < before.length;
  for (const { 1: indent = "", 2: dash, index } of text.matchAll(LINE_START)) {
    // A list may be indented no further than its key.
    if (indent.length < column || (indent.length === column && followsKey && !dash)) return index;
  }
  return text.length;
}
