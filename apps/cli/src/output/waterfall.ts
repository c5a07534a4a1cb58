import type { StepEnded } from "@kindred/core";
import { seconds, truncate } from "./style.ts";

const TIMES_WIDTH = " START   TOOK".length;
const BAR_WIDTH = { least: 10, most: 60 };

/** A row for each step, in the order they started, with a bar that shows when it ran. */
export function formatWaterfall(steps: readonly StepEnded[], columns: number): string {
  const total = Math.max(...steps.map(({ offsetMs, durationMs }) => offsetMs + durationMs), 1);
  const label = ({ title, outcome }: StepEnded): string =>
    outcome === "done" ? title : `${title} (${outcome})`;
  const room = columns - TIMES_WIDTH - 4;
  const longest = Math.max(...steps.map((step) => label(step).length));
  const titleWidth = Math.max(Math.min(longest, room - BAR_WIDTH.least), "Total".length);
  const barWidth = Math.max(Math.min(room - titleWidth, BAR_WIDTH.most), 1);
  const row = (title: string, start: string, took: string, bar = ""): string =>
    `${truncate(title, titleWidth).padEnd(titleWidth)} ${start.padStart(6)} ${took.padStart(6)}  ${bar}`.trimEnd();

  const rows = steps
    .toSorted((a, b) => a.offsetMs - b.offsetMs)
    .map((step) => {
      const from = Math.min(Math.round((step.offsetMs / total) * barWidth), barWidth - 1);
      const to = Math.round(((step.offsetMs + step.durationMs) / total) * barWidth);
      const bar = " ".repeat(from) + ("█".repeat(Math.max(to - from, 0)) || "▏");
      return row(label(step), seconds(step.offsetMs), seconds(step.durationMs), bar);
    });
  return [row("STEP", "START", "TOOK"), ...rows, row("Total", "", seconds(total))].join("\n");
}
