import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll } from "vitest";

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
