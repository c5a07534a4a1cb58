import type { Check } from "@kindred/core";
import { wrap } from "./wrap.ts";

const MARKS = { ok: "✓", skipped: "-", warning: "!", failed: "✗" };
const ID_WIDTH = 8;

export function formatCheck({ id, status, message, remedy }: Check, width: number): string {
  const text = remedy ? `${message}\n${remedy}` : message;
  const head = `${MARKS[status]} ${id.padEnd(ID_WIDTH)} `;
  return head + wrap(text, width - head.length).replaceAll("\n", `\n${" ".repeat(head.length)}`);
}
