import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { extendWithAddons } from "../src/addons/extend.ts";
import { buildProgram } from "../src/program.ts";
import { hostFor } from "./harness.ts";
import { reference } from "./reference.ts";

const page = resolve(import.meta.dirname, "../../../docs/reference/commands.md");
const MARKER = "<!-- The rest is written by `pnpm docs:generate`. -->";

test("docs/reference/commands.md lists every command and flag; `pnpm docs:generate` rewrites it", async () => {
  const [introduction] = readFileSync(page, "utf8").split(MARKER);
  const { program, cli } = buildProgram(hostFor([]));
  await extendWithAddons(program, cli, []);
  const text = [introduction, MARKER, reference(program)].join("\n\n");
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(
    page,
  );
});
