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
  return { ...client, locate: () => Promise.resolve({ variables, host }) };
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
