import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "./environment.ts";
import { hasCode } from "./errors.ts";

/** What Windows can start, in its order of preference. */
const WINDOWS_ENDINGS = [".com", ".exe", ".bat", ".cmd"];

/**
 * The absolute path of a program on the `PATH` of `env`. Always spawn that path. Given a bare name, Windows looks in
 * the working directory first, as any system does for an empty or relative entry of `PATH`.
 */
export function findProgram(name: string, env: Environment): string | undefined {
  const onWindows = process.platform === "win32";
  // A copy of process.env keeps Windows' own spelling, which is usually "Path".
  const key = onWindows ? Object.keys(env).find((key) => key.toUpperCase() === "PATH") : undefined;
  const endings = onWindows ? WINDOWS_ENDINGS : [""];
  return (env.PATH ?? env[key ?? "PATH"] ?? "")
    .split(delimiter)
    .map((directory) => (onWindows ? directory.replaceAll('"', "") : directory))
    .filter((directory) => isAbsolute(directory))
    .flatMap((directory) => endings.map((ending) => join(directory, name + ending)))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A copy of `env` with the variables set, and with the empty ones among them unset. */
export function withVariables(env: Environment, variables: Environment = {}): Environment {
  return Object.fromEntries(
    Object.entries({ ...env, ...variables }).filter(([name]) => variables[name] !== ""),
  );
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}
