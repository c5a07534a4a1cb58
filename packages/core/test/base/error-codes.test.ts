import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { expect, test } from "vitest";
import { ERROR_CODES } from "../../src/base/error-codes.ts";

const ROOT = join(import.meta.dirname, "../../../..");
const PAGE = join(ROOT, "docs/reference/errors.md");

const sources = ["packages", "apps"]
  .flatMap((top) => readdirSync(join(ROOT, top)).map((name) => join(ROOT, top, name, "src")))
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => file.endsWith(".ts") && !file.endsWith("error-codes.ts"))
  .map((file) => readFileSync(file, "utf8"))
  .join("\n");

test("every code that a package throws is in the union", () => {
  const thrown = [...sources.matchAll(/new KindredError\(\s*"(\w+)"/g)].map(([, code]) => code);
  expect(thrown.length).toBeGreaterThan(100);
  expect(thrown.filter((code) => !(code in ERROR_CODES))).toEqual([]);
});

test("every code in the union is used", () => {
  expect(Object.keys(ERROR_CODES).filter((code) => !sources.includes(`"${code}"`))).toEqual([]);
});

test("docs/reference/errors.md lists every code; `pnpm docs:generate` rewrites it", async () => {
  const [introduction] = readFileSync(PAGE, "utf8").split("## Codes");
  const items = Object.entries(ERROR_CODES).map(([code, meaning]) => `- \`${code}\`: ${meaning}`);
  const page = [`${introduction}## Codes\n`, ...items].join("\n");
  await expect(await format(page, { parser: "markdown" })).toMatchFileSnapshot(PAGE);
});
