import { cliOrSocket, type ProviderFactory } from "@kindred/provider-kit";
import { overCli } from "./cli.ts";

/** Runs containers on docker: through its client if that is on `PATH`, and otherwise through its socket. */
const docker: ProviderFactory = ({ env = process.env } = {}) =>
  cliOrSocket({
    name: "docker",
    env,
    cli: () => overCli(env),
    socket: async (options) => (await import("./socket.ts")).overSocket(env, options),
  });

export default docker;
