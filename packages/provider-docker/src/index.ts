import { cliOrSocket, type ProviderFactory } from "@kindred/provider-kit";
import { withClient } from "./beside-client.ts";
import { overSocket } from "./socket.ts";

/** Runs containers on docker: at the daemon that its client would reach if that is on `PATH`, and otherwise at its socket. */
const docker: ProviderFactory = ({ env = process.env } = {}) =>
  cliOrSocket({
    name: "docker",
    env,
    cli: (options) => withClient(env, options),
    socket: (options) => overSocket(env, options),
  });

export default docker;
