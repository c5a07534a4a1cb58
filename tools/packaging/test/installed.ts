import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect } from "vitest";
import { checkout } from "../workspace.js";

/** A directory outside the checkout that lasts as long as the test file. */
export function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kindred-install-")));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

export function emptyProject(directory) {
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), '{ "private": true }');
  return directory;
}

/** A user's shell: nothing of the test runner's settings or search paths. */
export function asUser(env = {}) {
  const inherited = Object.entries(process.env).filter(
    ([key]) =>
      !/^(NODE_PATH|NODE_ENV|VITEST|npm_(package|lifecycle|command|execpath|config_user_agent))/.test(key),
  );
  const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" };
  return execa({
    extendEnv: false,
    stdin: "ignore",
    env: { ...Object.fromEntries(inherited), ...quiet, ...env },
  });
}

/** Runs an installed program far from its project, and away from this machine's engines. */
export function runInstalled(program, args, options = {}) {
  const socket = `${program}.no-engine.sock`;
  const env = {
    DOCKER_HOST: `unix://${socket}`,
    CONTAINER_HOST: `unix://${socket}`,
    CONTAINERD_ADDRESS: socket,
  };
  return asUser(env)(program, args, { cwd: "/", ...options });
}

/** The providers that it finds and can load. */
export async function providersOf(kindred) {
  const { stdout } = await runInstalled(kindred, ["get", "providers", "-o", "json"]);
  const providers = JSON.parse(stdout);
  const broken = providers.find(({ reason }) => reason?.includes("cannot be used"));
  if (broken) throw new Error(broken.reason);
  return providers.map(({ name }) => name);
}

/** Resolves if the command line finds the addon of `@kindred/ccm`. */
export function useCloudProvider(kindred) {
  return runInstalled(kindred, ["config", "render", "--cloud-provider"]);
}

export async function expectComplete(bin) {
  expect(await providersOf(join(bin, "kindred"))).toEqual(["docker", "nerdctl", "podman"]);
  expect((await useCloudProvider(join(bin, "kindred"))).exitCode).toBe(0);
  expect((await asUser()(join(bin, "kindred-ccm"), ["--help"])).stdout).toContain("Usage: kindred-ccm");
}

/** The project can import kindred, which finds the providers and has its addons on. */
export async function expectLibrary(project) {
  const program = join(project, "library.mjs");
  writeFileSync(
    program,
    `#!/usr/bin/env node
    import { createKindred, listProviders } from "kindred";
    await createKindred().renderConfig({ extensions: { registry: true, cloudProvider: true } });
    console.log((await listProviders()).map(({ name }) => name).join());`,
    { mode: 0o755 },
  );
  expect((await runInstalled(program, [])).stdout).toBe("docker,nerdctl,podman");
  expect(existsSync(join(project, "node_modules/kindred/packages/library/bundle/index.d.ts"))).toBe(true);
}

/** A repository with one commit of the files as they are now, whatever the checkout's own history holds. */
export async function commitCheckout(repository) {
  await asUser()`git init --quiet --bare ${repository}`;
  const git = ["--git-dir", repository, "--work-tree", checkout];
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  await asUser()("git", [...git, "add", "--all"], { cwd: checkout });
  await asUser()("git", [...git, ...author, "commit", "--quiet", "--no-verify", "--message", "Snapshot"]);
}

/** Runs a script in the lab. That shares only the checkout, so the directory travels on stdin, and keeps its path. */
export function inLab(directory, script) {
  return asUser()("tar", ["-cC", "/", directory.slice(1)], { buffer: false }).pipe(
    join(checkout, "scripts/lab"),
    ["bash", "-euo", "pipefail", "-c", `tar -xC /; cd "$0"\n${script}`, directory],
    { env: { LAB_SKIP_BUILD: "1" } },
  );
}
