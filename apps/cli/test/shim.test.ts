import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { identify } from "../src/identity.ts";
import { kindred, temporaryDirectory } from "./harness.ts";

let root, bin, launcher;

beforeEach(() => {
  root = temporaryDirectory();
  bin = join(root, "bin");
  const app = join(root, "it's $an `app`");
  for (const directory of [bin, app]) mkdirSync(directory);
  writeFileSync(join(app, "kindred.js"), "");
  writeFileSync(join(app, "kind.js"), "console.log(JSON.stringify(process.argv.slice(2))); ");
  launcher = join(root, "kindred");
  symlinkSync(join(app, "kindred.js"), launcher);
});

const install = (...flags) =>
  kindred(["install", "kind-shim", bin, ...flags], { launcher, env: { PATH: bin } });
const runShim = (...args) => JSON.parse(execFileSync(join(bin, "kind"), args, { env: { PATH: "/nowhere" } }));

test("the shim passes its arguments on, with no node on PATH", async () => {
  expect(await install()).toEqual({ status: 0, stdout: "", stderr: `Installed ${bin}/kind\n` });
  expect(runShim("a b", "$x", "")).toEqual(["a b", "$x", ""]);
});

test("an earlier shim, or a link to kindred, is replaced unasked", async () => {
  symlinkSync(launcher, join(bin, "kind"));
  expect((await install()).status).toBe(0);
  expect((await install()).status).toBe(0);
  expect(readFileSync(launcher, "utf8")).toBe("");
  expect(readdirSync(bin)).toEqual(["kind"]);
});

test("a real kind is kept unless forced, and is never written through a link", async () => {
  writeFileSync(join(root, "real-kind"), "ELF");
  symlinkSync(join(root, "real-kind"), join(bin, "kind"));
  expect(await install()).toMatchObject({ status: 1, stderr: expect.stringContaining("--force") });
  expect(readFileSync(join(bin, "kind"), "utf8")).toBe("ELF");

  expect((await install("--force")).status).toBe(0);
  expect(runShim("x")).toEqual(["x"]);
  expect(readFileSync(join(root, "real-kind"), "utf8")).toBe("ELF");
});

test("another program named kind is kept", async () => {
  writeFileSync(join(bin, "kind"), "#!/bin/sh\necho mine\n");
  expect((await install()).status).toBe(1);
  expect(readFileSync(join(bin, "kind"), "utf8")).toContain("mine");
});

test("it warns when PATH leads to another kind", async () => {
  writeFileSync(join(root, "kind"), "", { mode: 0o755 });
  const { stderr } = await kindred(["install", "kind-shim", bin], {
    launcher,
    env: { PATH: `${root}:${bin}` },
  });
  expect(stderr).toContain(`WARNING: PATH leads to ${root}/kind`);
});

test("a directory that cannot be made is refused with a remedy", async () => {
  const { status, stderr } = await kindred(["install", "kind-shim", join(launcher, "bin")], { launcher });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^ERROR: cannot write .*\nChoose a directory/);
});

test("the program is kind under any spelling of that name", () => {
  const names = ["kind", "kind.js", "KIND", "KIND.EXE", "Kindred.exe"].map(
    (name) => identify(join(bin, name)).name,
  );
  expect(names).toEqual(["kind", "kind", "kind", "kind", "kindred"]);
});
