import type { AddonCommand, AddonFlag } from "@kindred/core";
import { deleteRegistry, type DeleteRegistryOptions } from "./delete.ts";

export const registryFlag: AddonFlag = {
  usage: "--registry [port]",
  description: "run a local image registry that the nodes can pull from",
  settings: (port) => (port === undefined ? {} : { port: parsePort(port) }),
};

export const deleteCommand: AddonCommand = {
  path: "delete registry",
  description: "Delete the local registries and caches with their images; they need not exist",
  options: [
    { usage: "--port <port>", description: "delete only the registry on this port", parse: parsePort },
    { usage: "--keep-data", description: "keep the images, for the next registry on the same port" },
  ],
  async run({ options, cluster, signal, emit }) {
    const { port, keepData } = options as DeleteRegistryOptions;
    const hosts = await deleteRegistry(await cluster.provider({ signal }), { port, keepData, signal });
    const list = `[${hosts.map((host) => JSON.stringify(host)).join(" ")}]`;
    const message =
      hosts.length === 0
        ? `No registry found${port === undefined ? "" : ` on port ${port}`}.`
        : `Deleted registries${keepData ? ", and kept their images" : ""}: ${list}`;
    emit({ type: "info", message });
  },
};

function parsePort(text: string): number {
  const port = /^\d+$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65_535) throw new Error("Give a port from 1 to 65535.");
  return port;
}
