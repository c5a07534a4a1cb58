import { join } from "node:path";
import { execa } from "execa";
import { CHECKOUT } from "./environment.ts";

export const KINDRED_BIN = join(CHECKOUT, "apps/cli/bin/kindred.js");

export interface RunOptions {
  readonly input?: string | Uint8Array;
  /** Laid over this process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly cwd?: string;
  /** `false` resolves on any exit code. Otherwise a failure rejects, quoting the output. */
  readonly reject?: boolean;
}

export interface Output {
  /** Both streams lack their final newline. */
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number | undefined;
}

export type Program = (args: readonly string[], options?: RunOptions) => Promise<Output>;

export function program(file: string, ...leading: readonly string[]): Program {
  return async (args, options = {}) => {
    const { stdout, stderr, exitCode } = await execa(file, [...leading, ...args], { input: "", ...options });
    return { stdout, stderr, exitCode };
  };
}

export const kindred = program(process.execPath, KINDRED_BIN);
/** The real kind. */
export const kind = program("kind");
export const docker = program("docker");
export const podman = program("podman");
export const nerdctl = program("nerdctl");

export function lines({ stdout }: Output): string[] {
  return stdout.split("\n").filter((line) => line !== "");
}
