import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { hasCode, program, withVariables, type Cancel, type Provider } from "@kindred/provider-kit";
import { engineApi, type EngineApi } from "@kindred/provider-kit/api";
import { overCli } from "./cli.ts";
import { readServerVersion } from "./engine.ts";
import {
  type ClientSettings,
  type Environment,
  locationOf,
  readClientSettings,
  readTls,
} from "./settings.ts";
import { overApi } from "./socket.ts";

/** Variables that change how the client pulls. */
const PULL_SETTINGS = ["DOCKER_CONTENT_TRUST", "DOCKER_DEFAULT_PLATFORM", "DOCKER_AUTH_CONFIG"];
/** The client sends its calls to a TCP address through these. */
const PROXY_SETTINGS = ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

/** The provider for a machine with a client at `path`. It keeps to the context that is current now. */
export async function withClient(
  given: Environment,
  { path, signal }: Cancel & { readonly path: string },
): Promise<Provider> {
  const settings = await readClientSettings(given);
  const isOwn = isDockersOwn(path);
  const isChosen = Boolean(given.DOCKER_HOST || given.DOCKER_CONTEXT);
  const context = isOwn || isChosen ? settings.context : await askForContext(given, { signal });
  const location = locationOf(given, { ...settings, context });
  const env = withVariables(given, location.variables);

  const client = overCli(env);
  const api = isOwn ? await directApi(env, settings) : undefined;
  // The client may have rights that we lack. If not, it says what is wrong in words that users know.
  const answers = api && (await greet(api, { signal })) !== undefined;
  return { ...(answers ? besideClient(client, api, env) : client), locate: () => Promise.resolve(location) };
}

/** A wrapper may keep its settings elsewhere. Empty if it does not tell. */
async function askForContext(env: Environment, options: Cancel): Promise<string> {
  const { exitCode, stdout } = await program("docker", env).attempt(["context", "show"], options);
  return exitCode === 0 && /^\S+$/.test(stdout.trim()) ? stdout.trim() : "";
}

async function directApi(env: Environment, settings: ClientSettings): Promise<EngineApi | undefined> {
  const { host, isCertain } = settings;
  const schemes = PROXY_SETTINGS.some((name) => env[name]) ? /^(unix|npipe):/ : /^(unix|npipe|tcp):/;
  if (!isCertain || !schemes.test(host)) return undefined;
  return readTls(env, settings)
    .then((tls) => engineApi(host, undefined, tls))
    .catch(() => undefined);
}

/**
 * Each run of the client costs tens of milliseconds, and it shows a pull's bytes only on a terminal. So where it
 * would only pass a call on, this calls the daemon itself. The client still makes the calls that its settings affect.
 */
function besideClient(client: Provider, api: EngineApi, env: Environment): Provider {
  const direct = overApi(api, env);
  return {
    ...direct,
    async ping(options) {
      const Version = await greet(api, options);
      if (Version === undefined) return client.ping(options);
      return { version: readServerVersion({ Version }, client.name), via: client.name };
    },
    info: async (options) => ({ ...(await direct.info(options)), via: client.name }),
    containers: { ...direct.containers, create: client.containers.create.bind(client.containers) },
    images: {
      ...direct.images,
      async pull(reference, options) {
        if (PULL_SETTINGS.some((name) => env[name])) return client.images.pull(reference, options);
        try {
          await direct.images.pull(reference, options);
        } catch (error) {
          // The client may know of a login that we do not.
          if (!hasCode(error, "NOT_FOUND")) throw error;
          await client.images.pull(reference, options);
        }
      },
    },
  };
}

/** The version of the docker daemon that answers, if one does. Asked for `/version`, it would first run other programs. */
async function greet(api: EngineApi, { signal }: Cancel): Promise<string | undefined> {
  const server = await api.greet({ signal }).catch(() => signal?.throwIfAborted());
  return /^Docker\/(\S+)/.exec(server ?? "")?.[1];
}

/** ELF, Mach-O, Mach-O for several architectures, and Windows' PE. */
const EXECUTABLE_HEADERS = /^(7f454c46|cffaedfe|cafebabe|4d5a)/;

/** A script, or a link to another program, may lead to any daemon. */
function isDockersOwn(path: string): boolean {
  const header = Buffer.alloc(4);
  try {
    const file = openSync(path, "r");
    readSync(file, header);
    closeSync(file);
  } catch {
    return false;
  }
  return (
    /^docker(\.exe)?$/i.test(basename(realpathSync(path))) && EXECUTABLE_HEADERS.test(header.toString("hex"))
  );
}
