import { once } from "node:events";
import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { basename } from "node:path";
import type { Cancel, Provider } from "@kindred/provider-kit";
import { engineApi } from "@kindred/provider-kit/api";
import { readServerVersion } from "./engine.ts";
import { type Environment, readClientSettings } from "./settings.ts";
import { overApi } from "./socket.ts";

const UNIX = "unix://";

/**
 * Each run of the client costs tens of milliseconds. Where it would only pass a call on to a local socket, this
 * calls that socket itself. The client still pulls images and creates containers, which its settings affect.
 */
export async function besideClient(
  client: Provider,
  env: Environment,
  { path, signal }: Cancel & { readonly path: string },
): Promise<Provider> {
  const { host, isCertain } = await readClientSettings(env);
  if (!isCertain || !host.startsWith(UNIX) || !isDockersOwn(path)) return client;
  // The client may have rights that we lack. If not, it says what is wrong in words that users know.
  if ((await greet(host, { signal })) === undefined) return client;
  const direct = overApi(engineApi(host), env);
  return {
    ...direct,
    async ping(options) {
      const Version = await greet(host, options);
      if (Version === undefined) return client.ping(options);
      return { version: readServerVersion({ Version }, client.name), via: client.name };
    },
    info: async (options) => ({ ...(await direct.info(options)), via: client.name }),
    containers: { ...direct.containers, create: client.containers.create.bind(client.containers) },
    images: { ...direct.images, pull: client.images.pull.bind(client.images) },
  };
}

/** The version of the docker daemon that answers, if one does. Asked for `/version`, it would first run other programs. */
async function greet(host: string, { signal }: Cancel): Promise<string | undefined> {
  const target = { socketPath: host.slice(UNIX.length), host: "127.0.0.1" };
  const request = get({ ...target, path: "/_ping", agent: false, signal });
  request.on("error", () => undefined);
  try {
    const [response] = (await once(request, "response")) as [IncomingMessage];
    response.destroy();
    return /^Docker\/(\S+)/.exec(String(response.headers.server))?.[1];
  } catch {
    signal?.throwIfAborted();
    return undefined;
  }
}

/** ELF, Mach-O, and Mach-O for several architectures. */
const EXECUTABLE_HEADERS = /^(7f454c46|cffaedfe|cafebabe)$/;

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
  return basename(realpathSync(path)) === "docker" && EXECUTABLE_HEADERS.test(header.toString("hex"));
}
