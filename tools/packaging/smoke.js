// Tries every part of an executable that needs no engine, on any platform. Usage: node smoke.js EXECUTABLE
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import console from "node:console";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { checkout, manifestOf } from "./workspace.js";

const executable = resolve(process.argv[2]);
const { version } = manifestOf(checkout);
const home = mkdtempSync(join(tmpdir(), "kindred-smoke-"));
const nowhere = join(home, "no-engine.sock");
const env = {
  // Windows starts no program without it.
  SystemRoot: process.env.SystemRoot ?? "",
  PATH: home,
  HOME: home,
  XDG_DATA_HOME: home,
  DOCKER_HOST: `unix://${nowhere}`,
  CONTAINER_HOST: `unix://${nowhere}`,
};
const run = (argv0, ...args) =>
  execFileSync(executable, args, { argv0, env, cwd: home, encoding: "utf8", stdio: "pipe" });

function writeAddon() {
  const kindred = { addon: { key: "smoke", contract: 2 } };
  mkdirSync(join(home, "addon"));
  writeFileSync(join(home, "addon/package.json"), JSON.stringify({ name: "smoke", type: "module", kindred }));
  writeFileSync(
    join(home, "addon/index.js"),
    `const { EOL } = await import("node:os");
    const command = { path: "get smoke", description: "Answers", run: async ({ print }) => print(typeof EOL) };
    export default () => ({ key: "smoke", schema: {}, commands: [command] });`,
  );
  return join(home, "addon");
}

try {
  assert.ok(run("kindred", "version").startsWith(`kindred v${version} `));
  assert.match(run("kind", "version"), /^kind v\d/);
  assert.match(run("kind.exe", "--help"), /^Usage: kind /);
  assert.equal(run("kindred-ccm", "--version").trim(), `kindred-ccm ${version}`);
  // It has loaded its Kubernetes client by the time that it looks for the engine.
  assert.throws(() => run("kindred-ccm", "--provider", "docker"), /ERROR: .*docker.*mount its socket/s);

  const plugins = JSON.parse(run("kindred", "get", "plugins", "--output", "json"));
  assert.deepEqual(
    plugins.filter(({ usable }) => usable).map(({ name }) => name),
    [
      ...["docker", "nerdctl", "podman"],
      ...["ingress", "registry", "credentialProviders", "simulatedNodes", "metrics", "sharedStorage"],
      "cloudProvider",
    ],
  );
  assert.match(run("kindred", "config", "render", "--cloud-provider", "--registry"), /ClusterConfiguration/);
  assert.match(run("kindred", "completion", "zsh"), /compdef/);
  assert.match(run("kindred", "complete", "--", "create", "cluster", "--cloud"), /^--cloud-provider\t/);

  run("kindred", "install", "plugin", writeAddon());
  assert.equal(run("kindred", "get", "smoke"), "string\n");
  console.log(`${executable} works`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
