import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Variables, as in `process.env`. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** kindred's folder in the user's data directory. */
export function dataDirectory(env: Environment, platform = process.platform): string {
  const native = platform === "win32" ? pathIn(env, "LOCALAPPDATA") : undefined;
  return join(pathIn(env, "XDG_DATA_HOME") ?? native ?? join(homeOf(env), ".local", "share"), "kindred");
}

/** kindred's folder for what it can download again. */
export function cacheDirectory(env: Environment): string {
  return join(pathIn(env, "XDG_CACHE_HOME") ?? join(homeOf(env), ".cache"), "kindred");
}

function homeOf(env: Environment): string {
  return pathIn(env, "HOME") ?? homedir();
}

function pathIn(env: Environment, name: string): string | undefined {
  return isAbsolute(env[name] ?? "") ? env[name] : undefined;
}
