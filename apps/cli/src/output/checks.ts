import type { Check } from "@kindred/core";

const MARKS = { ok: "✓", skipped: "-", warning: "!", failed: "✗" };
const ID_WIDTH = 8;

export function formatCheck({ id, status, message, remedy }: Check): string {
  const text = remedy ? `${message}\n${remedy}` : message;
  const head = `${MARKS[status]} ${id.padEnd(ID_WIDTH)} `;
  return head + text.replaceAll("\n", `\n${" ".repeat(head.length)}`);
}
