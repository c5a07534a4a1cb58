import { describe, expect, test } from "vitest";
import { formatChecks } from "../src/output/checks.ts";
import { wrap } from "../src/output/wrap.ts";
import { fakeProvider } from "../../../packages/provider-kit/src/testing/index.ts";
import { kindred, sink } from "./harness.ts";

const COMMAND = "kindred start cluster --name development";

test("a line breaks between words, and keeps its indentation", () => {
  expect(wrap("one two three four\n  ✗ five six seven", 13).split("\n")).toEqual([
    "one two three",
    "four",
    "  ✗ five six",
    "    seven",
  ]);
});

test("colours take no room", () => {
  const line = "\x1b[33mWARNING\x1b[0m: ab cd";
  expect(wrap(`${line} ef`, 14)).toBe(`${line}\nef`);
});

test("a sentence that begins with a program's name is no command", () => {
  expect(wrap("kindred knows no image of that version", 22)).toBe("kindred knows no image\nof that version");
});

describe.each([
  [`If it is stopped, start it with \`${COMMAND}\`, and try again.`, COMMAND],
  [`If it is stopped, run "${COMMAND}". Then try again.`, COMMAND],
  [`It is stopped.\n${COMMAND}`, COMMAND],
  [
    "Pipe it in: tar -C DIRECTORY -c . | kindred load image-archive -",
    "tar -C DIRECTORY -c . | kindred load",
  ],
  ["Pipe one in: docker save IMAGE | kindred load image-archive -", "docker save IMAGE | kindred load"],
])("%j", (text, command) => {
  test("keeps its words and its command at every width", () => {
    for (let width = 0; width <= 100; width++) {
      const wrapped = wrap(text, width);
      expect(wrapped).toContain(command);
      expect(wrapped.split(/\s/)).toEqual(text.split(/\s/));
      for (const line of wrapped.split("\n").filter((each) => !each.includes(command)))
        expect(line.length <= width || !line.includes(" ")).toBe(true);
    }
  });
});

test("a check wraps below its message", () => {
  const check = { id: "dns", status: "failed", message: "No name resolves in any pod", remedy: COMMAND };
  expect(formatChecks([check], 30).split("\n")).toEqual([
    "✗ dns      No name resolves in",
    "           any pod",
    `           ${COMMAND}`,
  ]);
});

test("the messages of checks line up behind the longest ID", () => {
  const checks = ["dns", "sharedStorage"].map((id) => ({ id, status: "ok", message: "Works" }));
  expect(formatChecks(checks, 80).split("\n")).toEqual(["✓ dns           Works", "✓ sharedStorage Works"]);
});

test("an error wraps on a terminal, and nowhere else", async () => {
  const fail = async (terminal) =>
    (
      await kindred("start cluster", {
        provider: fakeProvider(),
        stderr: sink(terminal),
        env: { NO_COLOR: "" },
      })
    ).stderr;
  const [piped, shown] = [await fail({}), await fail({ isTTY: true, columns: 50 })];
  const longest = (text) => Math.max(...text.split("\n").map(({ length }) => length));
  expect(longest(piped)).toBeGreaterThan(50);
  expect(longest(shown)).toBeLessThanOrEqual(50);
  expect(shown.split(/\s/)).toEqual(piped.split(/\s/));
});
