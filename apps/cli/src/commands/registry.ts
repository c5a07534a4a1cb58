import { parsePort } from "../arguments/values.ts";
import type { Cli } from "../context.ts";
import { quotedList } from "../output/messages.ts";

export function registerRegistry(cli: Cli): void {
  cli
    .command("delete registry")
    .description("Delete the local registries and caches with their images; they need not exist")
    .option("--port <port>", "delete only the registry on this port", parsePort)
    .option("--keep-data", "keep the images, for the next registry on the same port")
    .action(async ({ port, keepData }) => {
      const { signal } = cli.call;
      const provider = await (await cli.kindred({ addons: false })).provider(cli.call);
      const { deleteRegistry } = await import("@kindred/addon-registry");
      const hosts = await deleteRegistry(provider, { port, keepData, signal });
      if (hosts.length === 0) cli.info(`No registry found${port === undefined ? "" : ` on port ${port}`}.`);
      else cli.info(`Deleted registries${keepData ? ", and kept their images" : ""}: ${quotedList(hosts)}`);
    });
}
