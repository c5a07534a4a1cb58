import { Terminal } from "@xterm/headless";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createReporter } from "../src/output/reporter.ts";
import { formatWaterfall } from "../src/output/waterfall.ts";
import { hostFor, sink } from "./harness.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const started = (title) => ({ type: "step-started", id: title, title });
const ended = (title, outcome = "done", offsetMs = 0, durationMs = 1500) => {
  return { type: "step-ended", id: title, title, outcome, offsetMs, durationMs };
};

function report(events, { env = {}, globals = {}, ...terminal } = {}) {
  const stderr = sink(terminal);
  const reporter = createReporter(hostFor([], { stderr, env }), () => globals);
  for (const event of events) {
    if (typeof event === "number") vi.advanceTimersByTime(event);
    else reporter.onEvent(event);
  }
  return stderr.text;
}

/** What a terminal of that size ends up showing, its scrollback included. Spinners appear as `*`. */
async function screen(events, columns = 80, rows = 24) {
  const text = report(events, { isTTY: true, columns, rows });
  vi.useRealTimers();
  const terminal = new Terminal({ cols: columns, rows, convertEol: true, allowProposedApi: true });
  await new Promise((resolve) => terminal.write(text, resolve));
  const { active } = terminal.buffer;
  const lines = Array.from({ length: active.length }, (_, row) =>
    active.getLine(row).translateToString(true),
  );
  return lines.filter(Boolean).map((line) => line.replace(/[⠀-⣿]/, "*"));
}

describe("off a terminal", () => {
  const events = [started("A"), started("B"), ended("A"), ended("B", "failed")];
  const lines = " • A  ...\n • B  ...\n ✓ A 1.5s\n ✗ B 1.5s\n";

  test("steps print kind's lines, with their durations", () => expect(report(events)).toBe(lines));

  test.each([{ NO_COLOR: "" }, { TERM: "dumb" }])("a terminal with %j is treated the same", (env) =>
    expect(report(events, { isTTY: true, env })).toBe(lines),
  );

  test("a step's latest status is printed every five seconds, whole and within 80 columns", () => {
    const title = `Ensuring node image (${"long.".repeat(12)}test/node:v1)`;
    const at = (status) => ({ type: "step-progress", id: title, title, status });
    const events = [
      started(title),
      started("Quiet"),
      at("early"),
      at("1.0 of 380.0 MiB (0%)"),
      5000,
      at("unpacking"),
      5000,
      ended(title),
      5000,
    ];
    const between = report(events).split("\n").slice(2, -2);
    expect(between).toEqual([
      expect.stringMatching(/^ {3}Ensuring .*…: 1\.0 of 380\.0 MiB \(0%\) 5\.0s$/),
      expect.stringMatching(/: unpacking 10\.0s$/),
    ]);
    expect(between.map(({ length }) => length)).toEqual([80, 80]);
  });

  test("debug lines show from their level, and unknown events are ignored", () => {
    const debug = [1, 2].map((level) => ({ type: "debug", level, message: `level ${level}` }));
    expect(report(debug)).toBe("");
    expect(report([...debug, { type: "new" }], { globals: { verbosity: 1 } })).toBe("DEBUG: level 1\n");
  });
});

describe("on a terminal", () => {
  test("running steps stay below ended steps and messages, each with its time", async () => {
    const pulling = { type: "step-progress", id: "C", title: "C", status: "40%\n" };
    const warning = { type: "warning", message: "careful", remedy: "Do this." };
    const events = [started("A"), started("B"), 1500, ended("A"), started("C"), warning, pulling, 500];
    expect(await screen(events)).toEqual([
      " ✓ A 1.5s",
      "WARNING: careful",
      "Do this.",
      " * B 2.0s",
      " * C: 40%  0.5s",
    ]);
  });

  test("a narrow one shortens running steps, and keeps no old frames", async () => {
    const events = [started("Starting the control plane"), started("Joining"), 1000];
    expect(await screen(events, 20)).toEqual([" * Starting t… 1.0s", " * Joining 1.0s"]);
  });

  test("a short one counts the steps that do not fit", async () => {
    const events = [..."ABCDEFGH"].map(started);
    expect(await screen([...events, 1000], 80, 4)).toEqual([" * A 1.0s", " * B 1.0s", "   and 6 more"]);
  });
});

test("the waterfall places each step on one time axis, within the width", () => {
  const steps = [
    ended("Join", "failed", 2000, 2000),
    ended("Boot", "done", 0, 2000),
    ended("Tiny", "done", 1000, 1),
  ];
  expect(formatWaterfall(steps, 50).split("\n")).toEqual([
    "STEP           START   TOOK",
    "Boot            0.0s   2.0s  ██████████",
    "Tiny            1.0s   0.0s       ▏",
    "Join (failed)   2.0s   2.0s            ██████████",
    "Total                  4.0s",
  ]);
});
