// For LAB_HOST=windows, where `kindred` is the packed build under Wine.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { program, scratchDirectory } from "../../src/index.ts";

const kindred = program("kindred");
const onWindows = program("on-windows");

test("it runs the engine's client from PATH, and never from the working directory", async () => {
  const [cwd, bin] = [scratchDirectory(), scratchDirectory()];
  for (const name of ["docker", "podman", "nerdctl"])
    writeFileSync(join(cwd, `${name}.bat`), "@echo ran>planted.txt\r\n");
  writeFileSync(join(bin, "docker.bat"), "@echo ran>installed.txt\r\n");
  await kindred(["get", "providers"], {
    reject: false,
    cwd,
    env: { WINEPATH: `.;C:\\nodejs;Z:${bin.replaceAll("/", "\\")}` },
  });
  expect(["installed.txt", "planted.txt"].filter((name) => existsSync(join(cwd, name)))).toEqual([
    "installed.txt",
  ]);
});

test("with podman alone, the engines that are not installed do not count as down", async () => {
  const env = { WINEPATH: "C:\\nodejs", DOCKER_HOST: "tcp://127.0.0.1:2374" };
  const { stderr } = await kindred(["delete", "cluster"], { env });
  expect(stderr).toContain("Deleting cluster");
  expect(stderr).not.toMatch(/WARNING|nerdctl/);
});

test("an npm install writes a kind shim that cmd.exe runs, and keeps another program of that name", async () => {
  const cwd = join(scratchDirectory(), "my tools");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "kind.cmd"), "@echo mine\r\n");
  expect((await kindred(["install", "kind-shim", "."], { cwd, reject: false })).stderr).toContain("--force");
  await kindred(["install", "kind-shim", ".", "--force"], { cwd });
  expect((await onWindows(["cmd.exe", "/c", "KIND", "version"], { cwd })).stdout).toMatch(
    /^kind v\S+ \S+ windows\/amd64$/,
  );
});
