import { expect, test } from "vitest";
import { progressReader } from "../src/progress.ts";

const LINE = "-".repeat(30);
const SHORT = "[sig-network] Services should work";
const LONG = "[sig-network] Services should work from pods";

function read(...lines: string[]): unknown[] {
  return lines.map(progressReader([SHORT, LONG])).filter(Boolean);
}

test("a result is read whether its name comes before or after it", () => {
  const serial = [`${SHORT} [sig-network]`, "  STEP: waiting", "• [1.500 seconds]"];
  const parallel = ["• [2.000 seconds]", `${LONG} [sig-network]`];
  expect(read(LINE, ...serial, LINE, ...parallel, LINE)).toEqual([
    { test: SHORT, state: "passed", seconds: 1.5 },
    { test: LONG, state: "passed", seconds: 2 },
  ]);
});

test.each([
  ["FAILED", "It"],
  ["TIMEDOUT", "BeforeEach"],
  ["PANICKED", "DeferCleanup (Each)"],
])("%s in %s is a failure", (word, part) => {
  const lines = [`• [${word}] [3.000 seconds]`, `[sig-network] Services [${part}] should work [sig-network]`];
  expect(read(...lines, LINE)).toEqual([{ test: SHORT, state: "failed", seconds: 3 }]);
});

test("a test that did not end has no result, and lends its name to no other", () => {
  const interrupted = [SHORT, "• [INTERRUPTED] [3.000 seconds]"];
  expect(read(...interrupted, LINE, "• [1.000 seconds]", "[sig-apps] Another", LINE)).toEqual([]);
});
