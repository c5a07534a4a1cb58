import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ProviderOptions, ProxySettings } from "@kindred/provider-kit";
import * as z from "zod/mini";

export type Environment = NonNullable<ProviderOptions["env"]>;

const text = z.optional(z.string());
const Config = z.object({
  currentContext: text,
  proxies: z.optional(z.record(z.string(), z.object({ httpProxy: text, httpsProxy: text, noProxy: text }))),
});
const Context = z.object({ Endpoints: z.object({ docker: z.object({ Host: z.string() }) }) });

export const DEFAULT_HOST = "unix:///var/run/docker.sock";

export interface ClientSettings {
  /** The daemon's address, as the client would choose it. */
  readonly host: string;
  /** False if the client may see it otherwise: the context is unknown, or other settings have a say. */
  readonly isCertain: boolean;
  readonly proxy: ProxySettings | undefined;
}

/** Reads the docker client's files, which spares running it. `socket` is the daemon's address if that is known. */
export async function readClientSettings(env: Environment, socket?: string): Promise<ClientSettings> {
  const directory = env.DOCKER_CONFIG || join(env.HOME ?? homedir(), ".docker");
  const config = Config.safeParse(await readJson(join(directory, "config.json"))).data;
  const context = env.DOCKER_CONTEXT || config?.currentContext || "default";
  const ofContext = context === "default" ? DEFAULT_HOST : await contextHost(directory, context);
  const host = socket ?? (env.DOCKER_HOST || ofContext || DEFAULT_HOST);
  const isCertain =
    (env.DOCKER_HOST ? !env.DOCKER_CONTEXT : ofContext !== undefined) &&
    !env.DOCKER_TLS &&
    !env.DOCKER_TLS_VERIFY;
  return { host, isCertain, proxy: config?.proxies?.[host] ?? config?.proxies?.default };
}

async function contextHost(directory: string, context: string): Promise<string | undefined> {
  const id = createHash("sha256").update(context).digest("hex");
  const metadata = await readJson(join(directory, "contexts", "meta", id, "meta.json"));
  return Context.safeParse(metadata).data?.Endpoints.docker.Host;
}

/** The client, too, carries on without a file that it cannot read. */
async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(path, "utf8"));
  } catch {
    return undefined;
  }
}
