import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram, withVariables } from "../../src/base/programs.ts";

test("a program is found only in an absolute entry of PATH, and only as a file", () => {
  const root = mkdtempSync(join(tmpdir(), "kindred-programs-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const file = process.platform === "win32" ? "tool.exe" : "tool";
  const [planted, folder, installed] = ["planted", "folder", "installed"].map((name) => join(root, name));
  for (const directory of [planted, join(folder, file), installed]) mkdirSync(directory, { recursive: true });
  for (const directory of [planted, installed]) writeFileSync(join(directory, file), "", { mode: 0o755 });

  const PATH = [
    "",
    ".",
    process.platform === "win32" ? "planted" : relative(".", planted),
    folder,
    installed,
  ].join(delimiter);
  expect(findProgram("tool", { PATH })).toBe(join(installed, file));
  expect(findProgram("absent", { PATH })).toBeUndefined();
});

test("an empty variable is unset", () => {
  expect(withVariables({ A: "1", B: "2", C: "" }, { A: "", D: "4" })).toStrictEqual({
    B: "2",
    C: "",
    D: "4",
  });
});
