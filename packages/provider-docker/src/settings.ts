import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { KindredError, hasCode, messageOf, remoteHostOf } from "@kindred/provider-kit";
import type { EngineLocation, ProviderOptions, ProxySettings } from "@kindred/provider-kit";
import * as z from "zod/mini";

export type Environment = NonNullable<ProviderOptions["env"]>;

// The client reads null as unset. To refuse it here would lose the current context, and lead to another daemon.
const text = z.catch(z.optional(z.string()), undefined);
const Config = z.object({
  currentContext: text,
  proxies: z.catch(
    z.optional(z.record(z.string(), z.object({ httpProxy: text, httpsProxy: text, noProxy: text }))),
    undefined,
  ),
});
const Context = z.object({
  Endpoints: z.object({ docker: z.object({ Host: z.string(), SkipTLSVerify: z.optional(z.boolean()) }) }),
});

export const DEFAULT_HOST =
  process.platform === "win32" ? "npipe:////./pipe/docker_engine" : "unix:///var/run/docker.sock";

export interface ClientSettings {
  /** The daemon's address, as the client would choose it. */
  readonly host: string;
  /** The context that gives that address, unless `DOCKER_HOST` does. */
  readonly context: string;
  /** False if the client may see it otherwise: the context is unknown, or other settings have a say. */
  readonly isCertain: boolean;
  readonly proxy: ProxySettings | undefined;
}

/** Reads the docker client's files, which spares running it. `socket` is the daemon's address if that is known. */
export async function readClientSettings(env: Environment, socket?: string): Promise<ClientSettings> {
  const config = Config.safeParse(await readJson(configFile(env))).data ?? {};
  const context = env.DOCKER_CONTEXT || config.currentContext || "default";
  const ofContext = context === "default" ? DEFAULT_HOST : (await endpointOf(context, env))?.Host;
  const host = socket ?? (env.DOCKER_HOST || ofContext || DEFAULT_HOST);
  const isCertain = env.DOCKER_HOST ? !env.DOCKER_CONTEXT : ofContext !== undefined;
  return { host, context, isCertain, proxy: config.proxies?.[host] ?? config.proxies?.default };
}

export function configFile(env: Environment): string {
  return join(configDirectory(env), "config.json");
}

/** Names the context, which `docker context use` would otherwise change under a running program. */
export function locationOf(
  env: Environment,
  { host, context }: Pick<ClientSettings, "host" | "context">,
): EngineLocation {
  const names = ["DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_TLS", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"];
  const variables = env.DOCKER_HOST
    ? Object.fromEntries(names.map((name) => [name, env[name] ?? ""]))
    : { DOCKER_HOST: "", DOCKER_CONTEXT: context };
  return { variables, host: remoteHostOf(host) };
}

/** The certificates with which the client would reach its daemon, or `undefined` if it would not use TLS. */
export async function readTls(
  env: Environment,
  { host, context }: ClientSettings,
): Promise<ConnectionOptions | undefined> {
  if (!host.startsWith("tcp:")) return undefined;
  if (env.DOCKER_HOST) {
    if (!env.DOCKER_TLS_VERIFY && !env.DOCKER_TLS) return undefined;
    const directory = env.DOCKER_CERT_PATH || configDirectory(env);
    const files = await readCertificates(directory);
    if (files.ca || !env.DOCKER_TLS_VERIFY)
      return { ...files, rejectUnauthorized: Boolean(env.DOCKER_TLS_VERIFY) };
    throw new KindredError(
      "ENGINE_UNAVAILABLE",
      `DOCKER_TLS_VERIFY is set, but ${directory} holds no ca.pem`,
      {
        remedy: "Set DOCKER_CERT_PATH to the folder with ca.pem, cert.pem and key.pem.",
      },
    );
  }
  const files = await readCertificates(join(contextDirectory(env, "tls", context), "docker"));
  const skips = (await endpointOf(context, env))?.SkipTLSVerify;
  return files.ca || files.cert || skips ? { ...files, rejectUnauthorized: !skips } : undefined;
}

async function readCertificates(directory: string): Promise<Pick<ConnectionOptions, "ca" | "cert" | "key">> {
  const read = (name: string): Promise<Buffer | undefined> =>
    readFile(join(directory, `${name}.pem`)).catch((error: unknown) => {
      if (hasCode(error, "ENOENT")) return undefined;
      throw new KindredError("ENGINE_UNAVAILABLE", `cannot read docker's certificates: ${messageOf(error)}`);
    });
  return { ca: await read("ca"), cert: await read("cert"), key: await read("key") };
}

function configDirectory(env: Environment): string {
  // On Windows the client does not look at HOME, which Git Bash sets.
  const home = (process.platform === "win32" ? env.USERPROFILE : env.HOME) ?? homedir();
  return env.DOCKER_CONFIG || join(home, ".docker");
}

function contextDirectory(env: Environment, part: "meta" | "tls", context: string): string {
  return join(configDirectory(env), "contexts", part, createHash("sha256").update(context).digest("hex"));
}

async function endpointOf(
  context: string,
  env: Environment,
): Promise<z.infer<typeof Context>["Endpoints"]["docker"] | undefined> {
  const metadata = await readJson(join(contextDirectory(env, "meta", context), "meta.json"));
  return Context.safeParse(metadata).data?.Endpoints.docker;
}

/** The client, too, carries on without a file that it cannot read. */
async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(path, "utf8"));
  } catch {
    return undefined;
  }
}
