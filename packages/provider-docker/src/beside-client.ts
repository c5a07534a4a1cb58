import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import type { Cancel, Provider } from "@kindred/provider-kit";
import { engineApi } from "@kindred/provider-kit/api";
import { type Environment, readClientSettings } from "./settings.ts";
import { overApi } from "./socket.ts";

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
  if (!isCertain || !host.startsWith("unix://") || !isDockersOwn(path)) return client;
  const api = engineApi(host);
  try {
    await text(api.bytes("GET", "/_ping", { signal }));
  } catch {
    // The client may have rights that we lack. If not, it says what is wrong in words that users know.
    signal?.throwIfAborted();
    return client;
  }
  const direct = overApi(api, env);
  return {
    ...direct,
    ping: async (options) => ({ ...(await direct.ping(options)), via: client.name }),
    info: async (options) => ({ ...(await direct.info(options)), via: client.name }),
    containers: { ...direct.containers, create: client.containers.create.bind(client.containers) },
    images: { ...direct.images, pull: client.images.pull.bind(client.images) },
  };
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
