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
  const mayHavePipe = process.platform === "win32" && connection && host === undefined;
  const provider = mayHavePipe ? await besideClient(client, connection, options) : client;
  return { ...provider, locate: () => Promise.resolve({ variables, host }) };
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

/**
 * On Windows each run of the client opens an SSH session, so this calls the machine's named pipe instead. The client
 * still creates containers, since it translates Windows' paths, and pulls, since it has the logins.
 */
async function besideClient(
  client: Provider,
  { Name, URI }: Connection,
  { signal }: Cancel,
): Promise<Provider> {
  const isRoots = URI.startsWith("ssh://root@");
  const machine = isRoots ? Name.replace(/-root$/, "") : Name;
  const CONTAINER_HOST = `npipe:////./pipe/${machine.startsWith("podman") ? machine : `podman-${machine}`}`;
  try {
    const direct = await (await import("./socket.ts")).overSocket({ CONTAINER_HOST }, { signal });
    // A machine has an engine for root and one for its user, and its pipe leads to only one of them.
    if ((await direct.info({ signal })).rootless === isRoots) return client;
    return {
      ...direct,
      containers: { ...direct.containers, create: client.containers.create.bind(client.containers) },
      images: { ...direct.images, pull: client.images.pull.bind(client.images) },
    };
  } catch {
    signal?.throwIfAborted();
    return client;
  }
}
