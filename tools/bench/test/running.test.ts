import { describe, expect, test } from "vitest";
import { parseOptions } from "../src/options.ts";
import { createSession } from "../src/scenario.ts";

describe("an attempt", () => {
  function recorded() {
    const taken = [];
    return { taken, ...createSession(1, (series, sample) => taken.push([series, sample])) };
  }

  test("keeps what it measured before it broke, fails the rest, and is not repeated", async () => {
    const { attempt, taken } = recorded();
    await attempt(["start", "stop"], async (note) => {
      note("start", 1);
      throw new Error("broke");
    });
    expect(taken).toEqual([
      ["start", { value: 1 }],
      ["stop", { error: "broke" }],
    ]);
  });

  test("fails a value that is no number", async () => {
    const { attempt, taken } = recorded();
    await attempt(["memory"], async (note) => note("memory", NaN));
    expect(taken).toEqual([["memory", { error: '"memory" came out as NaN' }]]);
  });

  test("passes on a failure that follows its last value", async () => {
    const late = recorded().attempt(["start"], async (note) => {
      note("start", 1);
      throw new Error("broke");
    });
    await expect(late).rejects.toThrow("broke");
  });
});

describe("options", () => {
  const planOf = (...args) => parseOptions(args).plan.map(({ scenario, runs }) => `${scenario.name} ${runs}`);

  test("plan every scenario unless some are named", () => {
    expect(planOf()).toEqual(expect.arrayContaining(["create-docker 5", "steadiness 50", "simulated 5"]));
    expect(planOf("steadiness", "load", "load", "--runs", "2")).toEqual(["steadiness 2", "load 2"]);
  });

  test.each(["0", "1.5", "five", ""])("refuse --runs=%s", (runs) => {
    expect(() => planOf(`--runs=${runs}`)).toThrow("--runs takes a whole number");
  });

  test("refuse an unknown scenario", () => {
    expect(() => planOf("creat")).toThrow('there is no scenario "creat"');
  });
});
