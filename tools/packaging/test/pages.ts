import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../workspace.js";

/** A page's code blocks in one language, each with its heading and the output that the page shows for it. */
export function blocksOf(page, language) {
  const text = readFileSync(join(checkout, "docs", page), "utf8");
  const pattern = /^#+ ([^\n]+)|^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms;
  const blocks = [];
  let heading;
  for (const [, title, found, code, shown = ""] of text.matchAll(pattern)) {
    heading = title ?? heading;
    if (found === language) blocks.push({ heading, code, shown });
  }
  return blocks;
}
