import { errorsOf, spreadOf, type Sample, type Spread } from "./statistics.ts";

/** Each series holds one sample per run. */
export type Samples = Readonly<Record<string, readonly Sample[]>>;

export interface Target {
  /** `ratio` is the subject's median over the baseline's. The others are the subject's own. */
  readonly figure: "ratio" | "median" | "max" | "max/median";
  readonly relation: "<" | "<=" | ">=";
  readonly limit: number;
}

/** One line of the table. `subject`, `baseline` and `allowance` name series. */
export interface Comparison {
  readonly subject: string;
  readonly unit: string;
  readonly baseline?: string;
  /** Its median is taken off the subject's before the ratio is worked out. */
  readonly allowance?: string;
  readonly target?: Target;
}

export interface Result extends Comparison {
  readonly measured?: Spread;
  readonly against?: Spread;
  readonly ratio?: number;
  /** The figure that the target names. */
  readonly actual?: number;
  /** One failed run, on either side, makes it `failed`. Otherwise there is none without a target. */
  readonly verdict?: "met" | "missed" | "failed";
}

export function target(figure: Target["figure"], relation: Target["relation"], limit: number): Target {
  return { figure, relation, limit };
}

export function seriesOf({ subject, baseline, allowance }: Comparison): string[] {
  return [subject, baseline, allowance].filter((name) => name !== undefined);
}

export function judge(comparison: Comparison, samples: Samples): Result {
  const spread = (name?: string): Spread | undefined =>
    name === undefined ? undefined : spreadOf(samples[name] ?? []);
  const measured = spread(comparison.subject);
  const against = spread(comparison.baseline);
  const allowed = spread(comparison.allowance)?.median ?? 0;
  // Against a baseline of zero or less, a ratio says nothing.
  const ratio =
    measured && against && against.median > 0 ? (measured.median - allowed) / against.median : undefined;
  const figures = {
    ratio,
    median: measured?.median,
    max: measured?.max,
    "max/median": measured && measured.max / measured.median,
  };
  const actual = comparison.target && figures[comparison.target.figure];
  const result = { ...comparison, measured, against, ratio, actual };

  const isWhole = (name: string): boolean => !!spread(name) && errorsOf(samples[name] ?? []).length === 0;
  if (!seriesOf(comparison).every(isWhole)) return { ...result, verdict: "failed" };
  if (!comparison.target) return result;
  return { ...result, verdict: actual !== undefined && holds(actual, comparison.target) ? "met" : "missed" };
}

function holds(actual: number, { relation, limit }: Target): boolean {
  return { "<": actual < limit, "<=": actual <= limit, ">=": actual >= limit }[relation];
}
