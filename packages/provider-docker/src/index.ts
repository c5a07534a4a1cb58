import { cliOrSocket, type ProviderFactory } from "@kindred/provider-kit";
import { withClient } from "./beside-client.ts";
import { reportingLimits } from "./limits.ts";
import { overSocket } from "./socket.ts";

/** Runs containers on docker: at the daemon that its client would reach if that is on `PATH`, and otherwise at its socket. */
const docker: ProviderFactory = ({ env = process.env } = {}) =>
  cliOrSocket({
    name: "docker",
    env,
    cli: async (options) => reportingLimits(await withClient(env, options)),
    socket: async (options) => reportingLimits(await overSocket(env, options)),
  });

export default docker;
