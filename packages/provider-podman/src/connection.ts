import { parseRecords, program, remoteHostOf, type Cancel, type EngineLocation } from "@kindred/provider-kit";
import * as z from "zod/mini";
import type { Environment } from "./engine.ts";

const Connections = z.array(
  z.object({ Name: z.string(), URI: z.string(), Default: z.optional(z.boolean()) }),
);

/** Names the connection, which `podman system connection default` would otherwise change under a running program. */
export async function locateClient(env: Environment, options: Cancel): Promise<EngineLocation> {
  const { CONTAINER_HOST = "", CONTAINER_CONNECTION = "" } = env;
  const variables = { CONTAINER_HOST, CONTAINER_CONNECTION };
  // On Linux, a client that is given neither runs containers itself.
  if (CONTAINER_HOST) return { variables, host: remoteHostOf(CONTAINER_HOST) };
  if (!CONTAINER_CONNECTION && process.platform === "linux") return { variables };

  const { exitCode, stdout } = await program("podman", env).attempt(
    ["system", "connection", "list", "--format", "json"],
    options,
  );
  const chosen = Connections.safeParse(exitCode === 0 ? parseRecords(stdout) : []).data?.find(
    ({ Name, Default }) => (CONTAINER_CONNECTION ? Name === CONTAINER_CONNECTION : Default),
  );
  if (!chosen) return { variables };
  return { variables: { ...variables, CONTAINER_CONNECTION: chosen.Name }, host: remoteHostOf(chosen.URI) };
}
