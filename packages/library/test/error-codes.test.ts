import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { describe, expect, test } from "vitest";
import { ERROR_CODES as CORE_CODES } from "../../core/src/base/error-codes.ts";

const ROOT = join(import.meta.dirname, "../../..");

async function readPackage(folder) {
  const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const table = join(folder, "src/error-codes.ts");
  const source = readdirSync(join(folder, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts") && !file.endsWith("error-codes.ts"))
    .map((file) => readFileSync(join(folder, "src", file), "utf8"))
    .join("\n");
  const thrown = [...source.matchAll(/new KindredError\(\s*"(\w+)"/g)].map(([, code]) => code);
  return { name, source, thrown, codes: existsSync(table) ? (await import(table)).ERROR_CODES : {} };
}

const packages = await Promise.all(
  ["packages", "apps"].flatMap((top) =>
    readdirSync(join(ROOT, top))
      .sort()
      .map((name) => readPackage(join(ROOT, top, name))),
  ),
);
const core = packages.find(({ name }) => name === "@kindred/core");
const withOwnCodes = packages.filter(({ codes }) => Object.keys(codes).length > 0);

async function expectFile(path, text) {
  const filepath = join(ROOT, path);
  const formatted = await format(text, { ...(await resolveConfig(filepath)), filepath });
  await expect(formatted).toMatchFileSnapshot(filepath);
}

test("a package throws only its own codes and core's", () => {
  expect(core.thrown.length).toBeGreaterThan(100);
  const unlisted = packages.flatMap(({ name, thrown, codes }) =>
    thrown.filter((code) => !(code in codes || code in CORE_CODES)).map((code) => `${name}: ${code}`),
  );
  expect(unlisted).toEqual([]);
});

describe.each([{ ...core, codes: CORE_CODES }, ...withOwnCodes])("$name", ({ source, codes }) => {
  test("uses every code that it lists", () => {
    expect(Object.keys(codes).filter((code) => !source.includes(`"${code}"`))).toEqual([]);
  });
});

test("docs/reference/errors.md lists every code; `pnpm docs:generate` rewrites it", async () => {
  const page = "docs/reference/errors.md";
  const [introduction] = readFileSync(join(ROOT, page), "utf8").split("## Codes");
  const section = (heading, codes) => [
    `\n## ${heading}\n`,
    ...Object.entries(codes).map(([code, meaning]) => `- \`${code}\`: ${meaning}`),
  ];
  const others = withOwnCodes.flatMap(({ name, codes }) => section(`Codes of \`${name}\``, codes));
  await expectFile(page, [introduction, ...section("Codes", CORE_CODES), ...others].join("\n"));
});

test("the library's type of codes is current; `pnpm docs:generate` rewrites it", async () => {
  const others = new Set(withOwnCodes.flatMap(({ codes }) => Object.keys(codes)));
  const lines = [
    "// Written from each package's error-codes.ts by `pnpm docs:generate`.",
    'import type { ErrorCode as CoreCode } from "@kindred/core";\n',
    `export type ErrorCode = CoreCode | ${[...others].map((code) => `"${code}"`).join(" | ")};`,
  ];
  await expectFile("packages/library/src/codes.ts", lines.join("\n"));
});
