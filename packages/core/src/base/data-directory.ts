import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** kindred's folder in the user's data directory. */
export function dataDirectory(
  env: Readonly<Record<string, string | undefined>>,
  platform = process.platform,
): string {
  const absolute = (name: string): string | undefined =>
    isAbsolute(env[name] ?? "") ? env[name] : undefined;
  const home = absolute("HOME") ?? homedir();
  const native = platform === "win32" ? absolute("LOCALAPPDATA") : undefined;
  return join(absolute("XDG_DATA_HOME") ?? native ?? join(home, ".local", "share"), "kindred");
}
