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
  ["plan/a.ts", 'await import("../parts/node/b.ts");', "plan may not import parts"],
  ["plan/a.ts", 'type A = import("../parts/node/b.ts").A;', "plan may not import parts"],
  ["parts/node/a.ts", 'export * from "../cluster/b.ts";', "node comes before cluster"],
  ["operations/stop.ts", 'import "./start/start.ts";', "No operation imports another"],
  ["library/a.ts", 'import "../index.ts";', "Import from a layer"],
])("lint refuses in %s: %s", (file, code, message) =>
  expect(complaints(file, code)).toEqual([expect.stringContaining(message)]),
);

test("lint lets an operation import its own folder and the layers below", () => {
  expect(complaints("operations/create/a.ts", 'import "./speedups/b.ts"; import "../../base/c.ts";')).toEqual(
    [],
  );
});
