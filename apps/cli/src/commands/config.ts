import { Option } from "@commander-js/extra-typings";
import { configOptions, withConfigFlags } from "../arguments/config.ts";
import { outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

export function registerConfig(cli: Cli): void {
  withConfigFlags(cli.command("config render"))
    .description("Check a config, and print the kubeadm documents that each node would get")
    .option(
      "--kubernetes-version <version>",
      "the version to render for (default: the tag of each node's image)",
    )
    .addOption(new Option("-o, --output <format>", "the output format").choices(["yaml", "json"] as const))
    .action(async ({ kubernetesVersion, output, ...flags }) => {
      const [kindred, options] = await Promise.all([
        cli.kindred({ engine: false }),
        configOptions(flags, cli),
      ]);
      const rendered = await kindred.renderConfig({ ...options, kubernetesVersion, ...cli.call });
      if (output === "json") {
        cli.printJson(rendered);
        return;
      }
      const { formatYaml } = await import("../output/yaml.ts");
      for (const { name, kubeadm } of rendered.nodes) {
        for (const document of kubeadm) cli.print(`---\n# ${name}\n${formatYaml(document).trimEnd()}`);
      }
    });

  withConfigFlags(cli.command("config images"))
    .description(
      "List the images that a config's nodes would have to fetch, for `build node-image --preload`",
    )
    .option("--engine", "list those that the engine needs instead")
    .addOption(outputOption())
    .action(async ({ engine, output, ...flags }) => {
      const [kindred, options] = await Promise.all([cli.kindred(), configOptions(flags, cli)]);
      const needed = await kindred.neededImages({ ...options, ...cli.call });
      if (output === "json") cli.printJson(needed);
      else for (const image of engine ? needed.engine : needed.nodes) cli.print(image);
    });

  cli
    .command("config schema")
    .description("Print the JSON Schema of config files, for editors")
    .action(async () => cli.printJson(await (await cli.kindred({ engine: false })).configSchema()));
}
