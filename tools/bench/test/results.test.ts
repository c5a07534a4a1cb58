import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hasFailed, reportOn } from "../src/results/report.ts";
import { spreadOf } from "../src/results/statistics.ts";
import { formatNumber, formatReport } from "../src/results/table.ts";
import { judge, target } from "../src/results/verdict.ts";

const samples = (...each) => each.map((one) => (typeof one === "string" ? { error: one } : { value: one }));
const half = { subject: "ours", baseline: "theirs", unit: "s", target: target("ratio", "<=", 0.5) };

describe("statistics", () => {
  test("orders values as numbers, and averages the middle two of an even count", () => {
    expect(spreadOf(samples(100, 9, 20))).toEqual({ median: 20, min: 9, max: 100 });
    expect(spreadOf(samples(100, 9, 20, 10))).toEqual({ median: 15, min: 9, max: 100 });
  });

  test("gives a failed run no value", () => {
    expect(spreadOf(samples(4, "broke"))).toEqual({ median: 4, min: 4, max: 4 });
    expect(spreadOf(samples("broke"))).toBeUndefined();
  });

  test("has at most half of the values on either side of the median", () => {
    const property = fc.property(fc.array(fc.integer(), { minLength: 1 }), (values) => {
      const { median } = spreadOf(samples(...values));
      expect(values.filter((value) => value < median).length).toBeLessThanOrEqual(values.length / 2);
      expect(values.filter((value) => value > median).length).toBeLessThanOrEqual(values.length / 2);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("verdicts", () => {
  test.each([
    ["ratio", "<=", 0.5, "met"],
    ["ratio", "<", 0.5, "missed"],
    ["ratio", "<=", 0.49, "missed"],
    ["ratio", ">=", 0.5, "met"],
    ["ratio", ">=", 0.51, "missed"],
    ["median", "<=", 10, "met"],
    ["median", "<=", 9, "missed"],
    ["max", "<", 17, "met"],
    ["max", "<", 16, "missed"],
    ["max/median", "<=", 1.6, "met"],
    ["max/median", "<=", 1.5, "missed"],
  ])("%s %s %d is %s by 8, 10 and 16 against 19, 20 and 90", (figure, relation, limit, verdict) => {
    const comparison = { ...half, target: target(figure, relation, limit) };
    expect(judge(comparison, { ours: samples(8, 16, 10), theirs: samples(90, 20, 19) }).verdict).toBe(
      verdict,
    );
  });

  test("takes the allowance off before the ratio", () => {
    const taken = { ours: samples(13), theirs: samples(20), engine: samples(3) };
    expect(judge(half, taken).verdict).toBe("missed");
    expect(judge({ ...half, allowance: "engine" }, taken)).toMatchObject({ ratio: 0.5, verdict: "met" });
  });

  test.each(["ours", "theirs", "engine"])("fails on one failed run of %s, whatever the rest show", (side) => {
    const taken = { ours: samples(2), theirs: samples(20), engine: samples(1) };
    taken[side].push({ error: "broke" });
    expect(judge({ ...half, allowance: "engine" }, taken)).toMatchObject({ ratio: 0.05, verdict: "failed" });
  });

  test("meets no target with a baseline that is not positive", () => {
    expect(judge(half, { ours: samples(2), theirs: samples(-1) })).toMatchObject({
      ratio: undefined,
      verdict: "missed",
    });
  });

  test("gives none without a target, unless a run failed", () => {
    const plain = { subject: "ours", unit: "s" };
    expect(judge(plain, { ours: samples(1) }).verdict).toBeUndefined();
    expect(judge(plain, { ours: samples(1, "broke") }).verdict).toBe("failed");
    expect(judge(plain, {}).verdict).toBe("failed");
  });
});

describe("reports", () => {
  const scenario = { name: "create", comparisons: [half] };
  const sample = (series, value) => ({ type: "sample", series, sample: { value } });
  const oneRun = [sample("ours", 12), sample("theirs", 20)];
  const abandoned = { type: "abandoned", error: "disk full\nat length" };

  test("does not take a missed target for a failure", () => {
    const report = reportOn(scenario, 1, oneRun);
    expect(report.results[0].verdict).toBe("missed");
    expect(hasFailed(report)).toBe(false);
  });

  test("counts runs that never happened as failed", () => {
    const report = reportOn(scenario, 2, oneRun);
    expect(report.samples).toEqual({
      ours: samples(12, "not measured"),
      theirs: samples(20, "not measured"),
    });
    expect(hasFailed(report)).toBe(true);
  });

  test("fails a scenario that broke after its last sample", () => {
    expect(hasFailed(reportOn(scenario, 1, [...oneRun, abandoned]))).toBe(true);
  });

  test("prints the figures, the verdict and why runs failed", () => {
    const text = formatReport({
      machine: { cpu: "Some CPU", cores: 2, memoryBytes: 2 ** 33, system: "Linux" },
      loadAverage: 0.1,
      versions: { kind: "0.33.0" },
      scenarios: [reportOn(scenario, 2, [...oneRun, sample("ours", 13), abandoned])],
    });
    expect(text.split("\n")).toEqual([
      "2 cores (Some CPU), 8 GiB, Linux, load average 0.1",
      "kind: 0.33.0",
      "",
      "create, 2 runs",
      "  MEASURED  MEDIAN (RANGE)     AGAINST  MEDIAN (RANGE)   RATIO  TARGET        VERDICT",
      "  ours      12.5 s (12 to 13)  theirs   20 s (20 to 20)  0.625  ratio <= 0.5  failed",
      '  "theirs" failed in 1 of 2: disk full',
      "  Abandoned: disk full",
      "",
    ]);
  });

  test("rounds to three digits without exponents", () => {
    expect([0, 0.50449, 12.345, 99.97, 1234.5].map(formatNumber)).toEqual([
      "0",
      "0.504",
      "12.3",
      "100",
      "1235",
    ]);
  });
});
