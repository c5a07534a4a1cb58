import type { Report, ScenarioReport } from "./report.ts";
import { errorsOf, spreadOf, type Spread } from "./statistics.ts";
import type { Result } from "./verdict.ts";

const HEADER = ["MEASURED", "MEDIAN (RANGE)", "AGAINST", "MEDIAN (RANGE)", "RATIO", "TARGET", "VERDICT"];

export function formatReport({ machine, loadAverage, versions, scenarios }: Report): string {
  const gibibytes = Math.round(machine.memoryBytes / 2 ** 30);
  const heading = [
    `${machine.cores} cores (${machine.cpu}), ${gibibytes} GiB, ${machine.system}, load average ${loadAverage}`,
    ...Object.entries(versions).map(([name, version]) => `${name}: ${version}`),
  ];
  return `${[heading, ...scenarios.map(section)].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** Three significant digits, or the whole number if that has more. */
export function formatNumber(value: number): string {
  return Number.isInteger(value) || Math.abs(value) >= 99.95 ? value.toFixed(0) : value.toPrecision(3);
}

function section(scenario: ScenarioReport): string[] {
  const { name, runs, results } = scenario;
  return [
    `${name}, ${runs} ${runs === 1 ? "run" : "runs"}`,
    ...align([HEADER, ...results.map(row)]),
    ...results.flatMap((result) => allowanceNote(result, scenario)),
    ...failures(scenario),
  ];
}

function row(result: Result): string[] {
  const { subject, baseline, unit, measured, against, ratio, target, actual, verdict } = result;
  const unseen =
    target?.figure === "max/median" && actual !== undefined ? ` (is ${formatNumber(actual)})` : "";
  return [
    subject,
    formatSpread(measured, unit),
    baseline ?? "-",
    formatSpread(against, unit),
    ratio === undefined ? "-" : formatNumber(ratio),
    target ? `${target.figure} ${target.relation} ${target.limit}${unseen}` : "-",
    verdict ?? "-",
  ];
}

function formatSpread(spread: Spread | undefined, unit: string): string {
  if (!spread) return "-";
  return `${formatNumber(spread.median)} ${unit} (${formatNumber(spread.min)} to ${formatNumber(spread.max)})`;
}

function allowanceNote({ subject, allowance, unit }: Result, { samples }: ScenarioReport): string[] {
  if (allowance === undefined) return [];
  const spread = formatSpread(spreadOf(samples[allowance] ?? []), unit);
  return [`  The ratio of "${subject}" leaves out "${allowance}": ${spread}`];
}

function failures({ samples, runs, error }: ScenarioReport): string[] {
  const summary = (text: string): string => text.replace(/\n[^]*/, "");
  const lines = Object.entries(samples).flatMap(([series, taken]) => {
    const errors = errorsOf(taken).map(summary);
    const reasons = [...new Set(errors)].join("; ");
    return errors.length === 0 ? [] : [`  "${series}" failed in ${errors.length} of ${runs}: ${reasons}`];
  });
  return error === undefined ? lines : [...lines, `  Abandoned: ${summary(error)}`];
}

export function align(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  return rows.map((cells) => `  ${cells.map((cell, i) => cell.padEnd(width(i))).join("  ")}`.trimEnd());
}
