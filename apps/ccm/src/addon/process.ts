import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, open, readFile } from "node:fs/promises";
import { isSea } from "node:sea";
import { fileURLToPath } from "node:url";
import type { AddonContext } from "@kindred/core";
import { sleep } from "@kindred/core/addon";
import { KindredError } from "@kindred/core/provider";
import { isListening } from "./control.ts";
import type { ManagerFiles } from "./files.ts";

// Bundling puts this code in dist, one level below the package. The source lies two levels below.
const PACKAGE = new URL(import.meta.url.endsWith(".ts") ? "../.." : "..", import.meta.url);
const PROGRAM = fileURLToPath(new URL("bin/kindred-ccm.js", PACKAGE));
const START_LIMIT_MS = 60_000;

/** Starts a manager that outlives this process, unless one is running, and waits until it listens. */
export async function startManager(
  files: ManagerFiles,
  args: readonly string[],
  { env, signal }: Pick<AddonContext<unknown>, "env" | "signal">,
): Promise<void> {
  if (await isListening(files.socket)) return;
  await mkdir(files.directory, { recursive: true, mode: 0o700 });
  const log = await open(files.log, "a", 0o600);
  const earlier = (await log.stat()).size;
  // The single executable is the manager when it is started under the manager's name.
  const [argv0, script] = isSea() ? ["kindred-ccm", []] : [process.execPath, [PROGRAM]];
  const child = spawn(process.execPath, [...script, ...args, `--control-socket=${files.socket}`], {
    argv0,
    // The caller's directory may be deleted, and its output may be a pipe that someone waits on.
    cwd: files.directory,
    env,
    stdio: ["ignore", log.fd, log.fd],
    detached: true,
    windowsHide: true,
  });
  try {
    await once(child, "spawn").finally(() => log.close());
    const deadline = performance.now() + START_LIMIT_MS;
    while (!(await isListening(files.socket))) {
      if (child.exitCode !== null || child.signalCode !== null || performance.now() > deadline) {
        const output = (await readFile(files.log)).subarray(earlier).toString().trim();
        throw new KindredError(
          "CLOUD_PROVIDER_FAILED",
          `kindred-ccm did not start: ${output || "it printed nothing"}`,
          {
            remedy: "Run kindred-ccm in a terminal to see more.",
          },
        );
      }
      await sleep(50, { signal });
    }
    child.unref();
  } catch (error) {
    child.kill("SIGKILL");
    throw error;
  }
}
