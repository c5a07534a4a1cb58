import {
  parseRecords,
  program,
  remoteHostOf,
  withVariables,
  type Cancel,
  type Provider,
} from "@kindred/provider-kit";
import * as z from "zod/mini";
import { overCli } from "./cli.ts";
import type { Environment } from "./engine.ts";

const Connection = z.object({ Name: z.string(), URI: z.string(), Default: z.optional(z.boolean()) });
type Connection = z.infer<typeof Connection>;

/** The provider for a machine with a client. It keeps to the connection that is the default now. */
export async function withClient(env: Environment, options: Cancel): Promise<Provider> {
  const connection = await connectionOf(env, options);
  const { CONTAINER_HOST = "", CONTAINER_CONNECTION = "" } = env;
  const variables = { CONTAINER_HOST, CONTAINER_CONNECTION: connection?.Name ?? CONTAINER_CONNECTION };
  const host = remoteHostOf(connection?.URI ?? CONTAINER_HOST);
  const client = overCli(withVariables(env, variables), host);
  const isOnThisWindows = process.platform === "win32" && host === undefined;
  const direct = connection && isOnThisWindows ? await overMachinePipe(connection, env, options) : undefined;
  return {
    ...(direct ? besideClient(client, direct) : client),
    locate: () => Promise.resolve({ variables, host }),
  };
}

/**
 * A podman machine has the connections NAME and NAME-root, to two engines, and a named pipe to one of those. Each run
 * of the client opens an SSH connection, which the pipe spares.
 */
async function overMachinePipe(
  { Name, URI }: Connection,
  env: Environment,
  options: Cancel,
): Promise<Provider | undefined> {
  const isRootful = URI.endsWith("/run/podman/podman.sock");
  const machine = isRootful ? Name.replace(/-root$/, "") : Name;
  const CONTAINER_HOST = `npipe:////./pipe/${machine.startsWith("podman") ? machine : `podman-${machine}`}`;
  try {
    const { overSocket } = await import("./socket.ts");
    const direct = await overSocket({ ...env, CONTAINER_HOST }, options);
    return (await direct.info(options)).rootless === isRootful ? undefined : direct;
  } catch {
    // The client may still connect. If not, it says what is wrong in words that users know.
    options.signal?.throwIfAborted();
    return undefined;
  }
}

/** The client still makes the calls that its settings affect, and it translates the paths of mounts. */
function besideClient(client: Provider, direct: Provider): Provider {
  return {
    ...direct,
    containers: { ...direct.containers, create: client.containers.create.bind(client.containers) },
    images: { ...direct.images, pull: client.images.pull.bind(client.images) },
  };
}

async function connectionOf(env: Environment, options: Cancel): Promise<Connection | undefined> {
  const { CONTAINER_HOST, CONTAINER_CONNECTION } = env;
  // On Linux, a client that is given neither runs containers itself.
  if (CONTAINER_HOST || (!CONTAINER_CONNECTION && process.platform === "linux")) return undefined;
  const { exitCode, stdout } = await program("podman", env).attempt(
    ["system", "connection", "list", "--format", "json"],
    options,
  );
  return z
    .array(Connection)
    .safeParse(exitCode === 0 ? parseRecords(stdout) : [])
    .data?.find(({ Name, Default }) => (CONTAINER_CONNECTION ? Name === CONTAINER_CONNECTION : Default));
}
