import type { ImageInNodes } from "@kindred/core";
import { nameOption, nodesOption, outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

export function registerImages(cli: Cli): void {
  cli
    .command("get images")
    .description("List the images in a cluster's nodes")
    .addOption(nameOption())
    .addOption(nodesOption("look in"))
    .addOption(outputOption())
    .action(async ({ name, nodes, output }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const images = await cluster.images({ nodes, ...cli.call });
      if (output === "json") cli.printJson(images);
      else cli.printTable([["NAME", "ID", "SIZE", "NODES"], ...imageRows(images, cluster.name)]);
    });

  cli
    .command("delete image")
    .description("Remove images from a cluster's nodes; other tags of them stay")
    .argument("<image...>", "a name or an ID")
    .addOption(nameOption())
    .addOption(nodesOption("remove from"))
    .action(async (images, { name, nodes }) => {
      const cluster = await cli.cluster(name, { addons: false });
      const deleted = await cluster.deleteImages(images, { nodes, ...cli.call });
      for (const image of images)
        cli.info(deleted.includes(image) ? `Deleted image "${image}"` : `No node has image "${image}"`);
    });
}

function imageRows(images: readonly ImageInNodes[], cluster: string): string[][] {
  const all = new Set(images.flatMap(({ nodes }) => nodes));
  return images.map(({ name, id, sizeBytes, nodes }) => [
    name,
    id.replace("sha256:", "").slice(0, 12),
    `${(sizeBytes / 1e6).toFixed(1)} MB`,
    nodes.length === all.size ? "all" : nodes.map((node) => node.slice(cluster.length + 1)).join(","),
  ]);
}
