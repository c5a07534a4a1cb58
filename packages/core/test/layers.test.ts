import { join } from "node:path";
import { Linter } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";
import { layers } from "../../../tools/lint/layers.js";

function complaints(file, code) {
  const config = {
    files: ["**/*.ts"],
    languageOptions: { parser: typescript.parser },
    plugins: { kindred: { rules: { layers } } },
    rules: { "kindred/layers": "error" },
  };
  return new Linter()
    .verify(code, config, join(import.meta.dirname, "../src", file))
    .map(({ message }) => message);
}

test.each([
  ["base/a.ts", 'import type { A } from "../contract/b.ts";', "base may not import contract"],
  ["plan/a.ts", 'await import("../kernel/node/b.ts");', "plan may not import kernel"],
  ["plan/a.ts", 'type A = import("../kernel/node/b.ts").A;', "plan may not import kernel"],
  ["kernel/node/a.ts", 'export * from "../cluster/b.ts";', "node comes before cluster"],
  ["kernel/commands/stop.ts", 'import "../../features/ports/a.ts";', "The kernel imports no feature"],
  ["features/status/a.ts", 'import "../ports/b.ts";', "No feature imports another"],
  ["library/a.ts", 'import "../index.ts";', "Import from a layer"],
  ["index.ts", 'export * from "./features/ports/a.ts";', "Only library/ names the features"],
])("lint refuses in %s: %s", (file, code, message) =>
  expect(complaints(file, code)).toEqual([expect.stringContaining(message)]),
);

test("lint lets a feature import its own folder and the layers below", () => {
  const code = 'import "./store/b.ts"; import "../../kernel/run/c.ts"; import "../../base/d.ts";';
  expect(complaints("features/snapshots/a.ts", code)).toEqual([]);
});
