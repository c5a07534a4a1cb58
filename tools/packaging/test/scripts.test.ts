// How scripts/demo and scripts/test look for an engine. The lab runs both on one that they find.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, manifestOf, packagesIn } from "../workspace.js";
import { asUser, scratch } from "./installed.ts";

const root = scratch();
mkdirSync(join(root, "bin"));
symlinkSync(process.execPath, join(root, "bin/node"));

function findEngine(env, cwd = checkout) {
  const socket = `unix://${join(root, "no-engine.sock")}`;
  const noEngine = { PATH: join(root, "bin"), DOCKER_HOST: socket, CONTAINER_HOST: socket };
  const script = "source scripts/lib/environment.sh; find_own_engine || echo the lab";
  const run = asUser({ ...noEngine, KINDRED_USE_LAB: "", KINDRED_PROVIDER: "", ...env });
  return run("/bin/bash", ["-euc", script], { cwd, reject: false });
}

test("with no engine it says why, and turns to the lab", async () => {
  const { stdout, stderr } = await findEngine({});
  expect(stdout).toBe("the lab");
  expect(stderr).toMatch(/^No engine of this machine.*\n {2}docker: .+\n {2}nerdctl: .+\n {2}podman: .+$/);
});

test("a provider that does not exist is an error", async () => {
  const stderr = expect.stringContaining('no provider named "dokcer"');
  expect(await findEngine({ KINDRED_PROVIDER: "dokcer" })).toMatchObject({ exitCode: 1, stdout: "", stderr });
});

test("a crash while it looks is an error", async () => {
  const unbuilt = join(root, "unbuilt");
  for (const path of ["scripts/lib", "package.json"])
    cpSync(join(checkout, path), join(unbuilt, path), { recursive: true });
  const stderr = expect.stringContaining("Could not look for this machine's engine");
  expect(await findEngine({}, unbuilt)).toMatchObject({ exitCode: 1, stdout: "", stderr });
});

test("each script that an install runs starts a program that cmd.exe finds", () => {
  const manifests = [manifestOf(checkout), ...packagesIn("apps", "packages", "tools", "examples")];
  const commands = manifests.flatMap(({ scripts = {} }) =>
    ["prepare", "prepack", "build", "bundle"].flatMap((name) => scripts[name]?.split(" && ") ?? []),
  );
  expect(commands.length).toBeGreaterThan(0);
  expect(commands.filter((command) => !/^(node|tsc|turbo|rollup) [^'$*{]+$/.test(command))).toEqual([]);
});
