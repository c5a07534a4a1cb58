import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { stopwatch } from "./time.ts";

const LIMIT_MS = 300_000;

export type Argv = readonly [string, ...string[]];

export interface RunOptions {
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: AsyncIterable<unknown>;
  readonly onSpawn?: (pid: number) => void;
}

export interface Finished {
  readonly stdout: string;
  readonly seconds: number;
}

/** Rejects unless the program succeeds. It uses bare `spawn`, since overhead would flatter every ratio. */
export async function run([file, ...args]: Argv, options: RunOptions = {}): Promise<Finished> {
  const env = { ...process.env, ...options.env };
  const elapsed = stopwatch();
  const child = spawn(file, args, { env, timeout: LIMIT_MS, killSignal: "SIGKILL" });
  if (child.pid !== undefined) options.onSpawn?.(child.pid);
  // If the pipe breaks, the exit status and stderr say why.
  if (options.input) pipeline(options.input, child.stdin).catch(() => undefined);
  else child.stdin.end();
  const [seconds, stdout, stderr] = await Promise.all([
    once(child, "exit").then(elapsed),
    text(child.stdout),
    text(child.stderr),
  ]);
  if (child.exitCode === 0) return { stdout, seconds };
  const ending = child.exitCode ?? child.signalCode ?? "no status";
  throw new Error(
    `${[file, ...args].join(" ")} ended with ${ending}\n${(stderr || stdout).trim().slice(-2000)}`,
  );
}

export function fromLab(variable: `LAB_${string}`): string {
  const value = process.env[variable];
  if (value === undefined) throw new Error(`${variable} is not set: run this through scripts/bench`);
  return value;
}
