import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "./engine.ts";

/** The files in which podman's client looks for a login, in its order. */
export function loginFiles(env: Environment): string[] {
  if (env.REGISTRY_AUTH_FILE) return [env.REGISTRY_AUTH_FILE];
  const home = (process.platform === "win32" ? env.USERPROFILE : env.HOME) ?? homedir();
  const onLinux = env.XDG_RUNTIME_DIR
    ? join(env.XDG_RUNTIME_DIR, "containers", "auth.json")
    : `/run/containers/${process.getuid?.() ?? 0}/auth.json`;
  return [
    process.platform === "linux" ? onLinux : join(home, ".config", "containers", "auth.json"),
    join(env.XDG_CONFIG_HOME || join(home, ".config"), "containers", "auth.json"),
    join(env.DOCKER_CONFIG || join(home, ".docker"), "config.json"),
  ];
}
