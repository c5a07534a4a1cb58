import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { posix, win32 } from "node:path";

type Env = Readonly<Record<string, string | undefined>>;

export interface KubeconfigTarget {
  /** Overrides `KUBECONFIG` and the home directory. */
  readonly path?: string | undefined;
  readonly env: Env;
}

export interface Host {
  readonly windows: boolean;
  exists(path: string): boolean;
  isWritable(path: string): boolean;
}

const thisHost: Host = {
  windows: process.platform === "win32",
  exists: (path) => allows(path, constants.F_OK),
  isWritable: (path) => allows(path, constants.W_OK),
};

/** Every file that kubectl would read. */
export function candidateFiles({ path, env }: KubeconfigTarget, host = thisHost): string[] {
  if (path) return [path];
  const paths = host.windows ? win32 : posix;
  const listed = new Set(env["KUBECONFIG"]?.split(paths.delimiter).filter(Boolean));
  if (listed.size > 0) return [...listed];
  const home = host.windows ? windowsHome(env, host) : env["HOME"];
  return [paths.join(home === undefined || home === "" ? homedir() : home, ".kube", "config")];
}

/** The file to which kubectl would add an entry. */
export function fileToWrite(target: KubeconfigTarget, host = thisHost): string {
  return candidateFiles(target, host).reduce((chosen, next) => (host.exists(chosen) ? chosen : next));
}

function windowsHome({ HOME, HOMEDRIVE, HOMEPATH, USERPROFILE }: Env, host: Host): string | undefined {
  const drivePath = HOMEDRIVE && HOMEPATH ? HOMEDRIVE + HOMEPATH : undefined;
  const isSet = (home: string | undefined): home is string => Boolean(home);
  const preferred = [HOME, USERPROFILE, drivePath].filter(isSet);
  return (
    [HOME, drivePath, USERPROFILE]
      .filter(isSet)
      .find((home) => host.exists(win32.join(home, ".kube", "config"))) ??
    preferred.find((home) => host.isWritable(home)) ??
    preferred[0]
  );
}

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}
