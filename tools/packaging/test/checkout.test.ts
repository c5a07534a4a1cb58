import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, test } from "vitest";
import { asUser, commitCheckout, emptyProject, expectComplete, expectLibrary, scratch } from "./installed.ts";

const root = scratch();
const repository = join(root, "kindred.git");
const run = asUser({
  PATH: [join(root, "no-pnpm"), process.env.PATH].join(delimiter),
  XDG_CACHE_HOME: join(root, "cache"),
});

beforeAll(async () => {
  mkdirSync(join(root, "no-pnpm"));
  writeFileSync(join(root, "no-pnpm/pnpm"), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  await commitCheckout(repository);
});

test("npm alone installs a git URL into a project", async () => {
  const cwd = emptyProject(join(root, "project"));
  await run("npm", ["install", `git+file://${repository}`], { cwd });
  await expectComplete(join(cwd, "node_modules/.bin"));
  await expectLibrary(cwd);
});

test("npm alone installs a git URL globally", async () => {
  const prefix = join(root, "from-git");
  await run("npm", ["install", "--global", "--prefix", prefix, `git+file://${repository}`], { cwd: root });
  await expectComplete(join(prefix, "bin"));
});
