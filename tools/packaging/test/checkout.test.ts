import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { checkout } from "../workspace.js";
import { asUser, emptyProject, providersOf, scratch, useCloudProvider } from "./installed.ts";

const root = scratch();
const repository = join(root, "kindred.git");
const run = asUser({
  PATH: [join(root, "no-pnpm"), process.env.PATH].join(delimiter),
  XDG_CACHE_HOME: join(root, "cache"),
});

beforeAll(async () => {
  mkdirSync(join(root, "no-pnpm"));
  writeFileSync(join(root, "no-pnpm/pnpm"), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  // A commit of the files as they are now, whatever the checkout's own history holds.
  await run`git init --quiet --bare ${repository}`;
  const git = ["--git-dir", repository, "--work-tree", checkout];
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  await run("git", [...git, "add", "--all"], { cwd: checkout });
  await run("git", [...git, ...author, "commit", "--quiet", "--no-verify", "--message", "Snapshot"]);
});

async function expectComplete(bin) {
  expect(await providersOf(join(bin, "kindred"))).toEqual(["docker", "nerdctl", "podman"]);
  expect((await useCloudProvider(join(bin, "kindred"))).exitCode).toBe(0);
  expect((await run(join(bin, "kindred-ccm"), ["--help"])).stdout).toContain("Usage: kindred-ccm");
}

test("npm alone installs a git URL into a project", async () => {
  const cwd = emptyProject(join(root, "project"));
  await run("npm", ["install", `git+file://${repository}`], { cwd });
  await expectComplete(join(cwd, "node_modules/.bin"));
});

test("npm alone installs a git URL globally", async () => {
  const prefix = join(root, "from-git");
  await run("npm", ["install", "--global", "--prefix", prefix, `git+file://${repository}`], { cwd: root });
  await expectComplete(join(prefix, "bin"));
});

test("a tarball packed in a fresh clone installs with no registry, and its shim needs no node on PATH", async () => {
  const clone = join(root, "clone");
  const prefix = join(root, "from-tarball");
  await run`git clone --quiet ${repository} ${clone}`;
  const { stdout: tarball } = await run("npm", ["pack", "--silent"], { cwd: clone });
  await run("npm", ["install", "--global", "--offline", "--prefix", prefix, join(clone, tarball)]);
  await expectComplete(join(prefix, "bin"));

  await run(join(prefix, "bin/kindred"), ["install", "kind-shim", join(root, "shim")]);
  const kind = await asUser({ PATH: "/nowhere" })(join(root, "shim/kind"), ["--version"]);
  expect(kind.stdout).toMatch(/^kind version \d/);
});
