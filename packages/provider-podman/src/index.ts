import { cliOrSocket, type ProviderFactory } from "@kindred/provider-kit";
import { withClient } from "./with-client.ts";

/** Runs containers on podman: through its client if that is on `PATH`, and otherwise through its socket. */
const podman: ProviderFactory = ({ env = process.env } = {}) =>
  cliOrSocket({
    name: "podman",
    env,
    cli: (options) => withClient(env, options),
    socket: async (options) => (await import("./socket.ts")).overSocket(env, options),
  });

export default podman;
