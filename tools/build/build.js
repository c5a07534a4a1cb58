// Installs dependencies and builds whatever is stale. Prints to stderr only.
// Usage: node build.js [TASK...]    (default: build bundle)
import { spawnSync } from "node:child_process";
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { checkout, fail, run, useToolchain } from "./toolchain.js";

useToolchain();

const installed = join(checkout, "node_modules/.modules.yaml");
const changedAt = (/** @type {string} */ file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (changedAt(installed) <= changedAt(join(checkout, "pnpm-lock.yaml"))) {
  run("pnpm install --frozen-lockfile --ignore-scripts");
  utimesSync(installed, new Date(), new Date());
}

const tasks = process.argv.length > 2 ? process.argv.slice(2) : ["build", "bundle"];
const turbo = join(checkout, "node_modules/turbo/bin/turbo");
const { status, stdout, stderr } = spawnSync(
  process.execPath,
  [turbo, "run", ...tasks, "--output-logs=errors-only"],
  {
    cwd: checkout,
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
  },
);
if (status !== 0) fail(`${stdout}${stderr}`);
