import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { buildProgram } from "../src/program.ts";
import { hostFor } from "./harness.ts";
import { reference } from "./reference.ts";

const page = resolve(import.meta.dirname, "../../../docs/commands.md");
const MARKER = "<!-- The rest is written by `pnpm docs:generate`. -->";

test("docs/commands.md lists every command and flag; `pnpm docs:generate` rewrites it", async () => {
  const [introduction] = readFileSync(page, "utf8").split(MARKER);
  const text = [introduction, MARKER, reference(buildProgram(hostFor([])).program)].join("\n\n");
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(
    page,
  );
});
