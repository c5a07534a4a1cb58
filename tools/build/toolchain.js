// This runs before any package is installed, and on Windows too.
import { spawnSync } from "node:child_process";
import console from "node:console";
import { mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs one of our own command lines, and prints to stderr. It takes a shell to start npm and pnpm on Windows.
 * @param {string} command @param {string} cwd
 */
export function run(command, cwd = checkout) {
  const { status } = spawnSync(command, { cwd, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`"${command}" failed.`);
}

/** Checks Node.js, and puts the pinned pnpm on this process's PATH. It is installed into the cache if need be. */
export function useToolchain() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail("Building kindred needs Node.js 20.19 or later. Install it from https://nodejs.org and try again.");

  const { packageManager } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
  const isOnPath = () => {
    const { stdout } = spawnSync("pnpm --version", { cwd: checkout, shell: true, encoding: "utf8" });
    return `pnpm@${stdout?.trim()}` === packageManager;
  };
  if (isOnPath()) return;

  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), `kindred-${packageManager}`);
  const bin = process.platform === "win32" ? prefix : join(prefix, "bin");
  process.env.PATH = [bin, process.env.PATH].join(delimiter);
  if (isOnPath()) return;
  mkdirSync(prefix, { recursive: true });
  run(`npm install --global --prefix . ${packageManager}`, prefix);
}
