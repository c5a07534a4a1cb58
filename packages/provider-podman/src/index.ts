import { cliOrSocket, withVariables, type ProviderFactory } from "@kindred/provider-kit";
import { overCli } from "./cli.ts";
import { locateClient } from "./connection.ts";

/** Runs containers on podman: through its client if that is on `PATH`, and otherwise through its socket. */
const podman: ProviderFactory = ({ env = process.env } = {}) =>
  cliOrSocket({
    name: "podman",
    env,
    cli: () => overCli(env),
    async besideCli(_, options) {
      const location = await locateClient(env, options);
      return {
        ...overCli(withVariables(env, location.variables), location.host),
        locate: () => Promise.resolve(location),
      };
    },
    socket: async (options) => (await import("./socket.ts")).overSocket(env, options),
  });

export default podman;
