import type { Check } from "@kindred/core";
import { wrap } from "./wrap.ts";

const MARKS = { ok: "✓", skipped: "-", warning: "!", failed: "✗" };
const LEAST_ID_WIDTH = 8;

export function formatChecks(checks: readonly Check[], width: number): string {
  const idWidth = Math.max(LEAST_ID_WIDTH, ...checks.map(({ id }) => id.length));
  const formatted = checks.map(({ id, status, message, remedy }) => {
    const text = remedy ? `${message}\n${remedy}` : message;
    const head = `${MARKS[status]} ${id.padEnd(idWidth)} `;
    return head + wrap(text, width - head.length).replaceAll("\n", `\n${" ".repeat(head.length)}`);
  });
  return formatted.join("\n");
}
