import { KindredError, type Cancel, type Provider } from "@kindred/core";
import { compare, hash } from "bcryptjs";
import type { Login } from "./settings.ts";

export const PASSWORD_FILE = "/etc/kindred-htpasswd";
/** The registry checks the hash on every request, so a high cost slows every push and pull. */
const BCRYPT_COST = 6;

/** The link fails if the file exists, so of two concurrent creates the first one decides. */
const INSTALL = 'umask 077; cat >"$1.$$" && ln "$1.$$" "$1" 2>/dev/null; rm -f "$1.$$"; cat "$1"';

/** Gives a new container its login. Resolves with whether the container has this login now. */
export async function installLogin(
  provider: Provider,
  container: string,
  login: Login,
  options: Cancel,
): Promise<boolean> {
  const stdin = `${login.username}:${await hash(login.password, BCRYPT_COST)}\n`;
  const argv = ["sh", "-c", INSTALL, "sh", PASSWORD_FILE];
  const { exitCode, stdout, stderr } = await provider.containers.exec(container, { argv, stdin }, options);
  if (exitCode !== 0) {
    throw new KindredError("REGISTRY_FAILED", `Could not set the password of ${container}: ${stderr.trim()}`);
  }
  return accepts(stdout, login);
}

/** Whether a running container was given a login other than this one. */
export async function hasOtherLogin(
  provider: Provider,
  container: string,
  login: Login,
  options: Cancel,
): Promise<boolean> {
  const argv = ["cat", PASSWORD_FILE];
  const { exitCode, stdout } = await provider.containers.exec(container, { argv }, options);
  return exitCode === 0 && !(await accepts(stdout, login));
}

async function accepts(htpasswd: string, login: Login): Promise<boolean> {
  const [username, digest = ""] = htpasswd.trim().split(":");
  return username === login.username && (await compare(login.password, digest));
}
