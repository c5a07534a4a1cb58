import type { PluginStatus } from "@kindred/core";
import { outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

const HEADING = ["NAME", "KIND", "PACKAGE", "SOURCE", "STATUS"];

export function registerPlugins(cli: Cli): void {
  cli
    .command("install plugin")
    .description("Copy a provider or an addon into your data directory, with its dependencies")
    .argument("<path>", "its package's folder, or a .tgz that holds all it needs")
    .action(async (path) => {
      const { installPlugin, pluginOptions } = await import("../addons/plugins.ts");
      for (const plugin of await installPlugin(path, pluginOptions(cli.host)))
        cli.info(`Installed the ${plugin.kind} "${plugin.name}" from ${packageOf(plugin)}`);
    });

  cli
    .command("get plugins")
    .description("List the packages that add providers and addons, and whether each loads")
    .addOption(outputOption())
    .action(async ({ output }) => {
      const { listPlugins, pluginOptions } = await import("../addons/plugins.ts");
      const plugins = await listPlugins(pluginOptions(cli.host));
      if (output === "json") cli.printJson(plugins);
      else cli.printTable([HEADING, ...plugins.map(row)]);
    });

  cli
    .command("delete plugin")
    .description("Remove a plugin that install plugin copied; it need not exist")
    .argument("<name>", "its name, or its package's")
    .action(async (name) => {
      const { deletePlugin, pluginOptions } = await import("../addons/plugins.ts");
      const deleted = await deletePlugin(name, pluginOptions(cli.host));
      cli.info(deleted ? `Deleted the plugin "${name}"` : `No plugin named "${name}" found.`);
    });
}

function packageOf({ package: name, version }: PluginStatus): string {
  return version === "" ? name : `${name}@${version}`;
}

function row(plugin: PluginStatus): string[] {
  const { name, kind, source, reason } = plugin;
  return [name, kind, packageOf(plugin), source, reason === undefined ? "loads" : `broken: ${reason}`];
}
