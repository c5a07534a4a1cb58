import type { Environment, Sink } from "../host.ts";

const COLORS = { red: 31, green: 32, yellow: 33, cyan: 36, dim: 2 };

export type Paint = (color: keyof typeof COLORS, text: string) => string;
export const colored: Paint = (color, text) => `\x1b[${COLORS[color]}m${text}\x1b[0m`;
export const uncolored: Paint = (_, text) => text;

/** Whether to animate and color. The exceptions are kind's. */
export function isSmartTerminal(sink: Sink, env: Environment): boolean {
  if (!sink.isTTY || env.NO_COLOR !== undefined) return false;
  if (env.TERM === "dumb" || env.TERM === "st-256color" || env.TRAVIS === "true") return false;
  return process.platform !== "win32" || Boolean(env.WT_SESSION);
}

export function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)}s`;
}

export function truncate(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(width - 1, 0))}…`;
}
