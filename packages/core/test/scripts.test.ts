// Checks the programs that every package sends into containers. scripts/check-scripts adds shellcheck.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { onLinux } from "./scratch-folder.ts";

const REPOSITORY = join(import.meta.dirname, "../../..");
const LONGEST_INLINE_SCRIPT = 3;
const LOOKS_LIKE_A_PROGRAM =
  /^\s*(done|fi|esac|set -\w+|package \w+)\b|; (do|then)\b|\$\(|\|\| exit|>\/dev\/null/m;

const read = (file) => readFileSync(join(REPOSITORY, file), "utf8");

function sourceFiles(ending) {
  return ["packages", "apps"]
    .flatMap((group) => readdirSync(join(REPOSITORY, group)).map((name) => join(group, name, "src")))
    .filter((folder) => existsSync(join(REPOSITORY, folder)))
    .flatMap((folder) =>
      readdirSync(join(REPOSITORY, folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => file.endsWith(ending));
}

function programsInStrings(code) {
  const found = [];
  (function visit(node) {
    if (!ts.isTemplateLiteral(node)) return void ts.forEachChild(node, visit);
    const text = code.slice(node.pos, node.end).trim();
    if (text.split("\n").length > LONGEST_INLINE_SCRIPT && LOOKS_LIKE_A_PROGRAM.test(text)) found.push(text);
  })(ts.createSourceFile("file.ts", code, ts.ScriptTarget.Latest));
  return found;
}

onLinux.each(["install.sh", ...sourceFiles(".sh")])("%s parses in the shell that it names", (file) => {
  const [, shell] = /^#!\/(?:bin\/|usr\/bin\/env )(sh|bash)\n/.exec(read(file)) ?? [];
  expect(shell, "its first line").toBeDefined();
  const { status, stderr } = spawnSync(shell, ["-n", join(REPOSITORY, file)], { encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test("no program of over three lines is left in a string", () => {
  // The command line fills in templates for the user's own shell, and sends nothing into containers.
  const files = sourceFiles(".ts").filter((file) => !file.startsWith(join("apps", "cli")));
  expect(files.filter((file) => programsInStrings(read(file)).length > 0)).toEqual([]);
});

test("a program in a string is told from other text", () => {
  expect(programsInStrings("const a = `for x; do\n  echo ${b}\n  echo\ndone`;")).toHaveLength(1);
  expect(programsInStrings("const a = `phase: Running\nconditions:\n- a\n- b`;")).toEqual([]);
});
