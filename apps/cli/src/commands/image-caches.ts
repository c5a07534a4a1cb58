import type { ImageCache } from "@kindred/core";
import { outputOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

export function registerImageCaches(cli: Cli): void {
  cli
    .command("get image-caches")
    .description("List the layers that `create cluster --image-cache` has unpacked")
    .addOption(outputOption())
    .action(async ({ output }) => {
      const caches = await (await cli.kindred({ addons: false })).imageCaches(cli.call);
      if (output === "json") cli.printJson(caches);
      else if (caches.length === 0) cli.info("No image caches found.");
      else cli.printTable([["NAME", "NODE IMAGE", "SIZE", "CLUSTERS"], ...caches.map(rowOf)]);
    });

  cli
    .command("delete image-cache")
    .description("Delete image caches that no cluster uses")
    .argument("[image-cache...]", "a cache's name or its node image (default: every cache)")
    .action(async (wanted) => {
      const kindred = await cli.kindred({ addons: false });
      const all = await kindred.imageCaches(cli.call);
      const isNamed = (cache: ImageCache, word: string): boolean =>
        [cache.name, cache.volume, cache.nodeImage, cache.nodeImage?.replace(/@.*/, "")].includes(word);
      for (const word of wanted)
        if (!all.some((cache) => isNamed(cache, word))) cli.info(`There is no image cache "${word}"`);
      if (all.length + wanted.length === 0) cli.info("No image caches found.");

      const chosen = all.filter(
        (cache) => wanted.length === 0 || wanted.some((word) => isNamed(cache, word)),
      );
      // One that is in use ends the command, so those come last.
      for (const { name } of chosen.sort((a, b) => a.clusters.length - b.clusters.length))
        if (await kindred.deleteImageCache(name, cli.call)) cli.info(`Deleted image cache "${name}"`);
    });
}

function rowOf({ name, nodeImage = "-", sizeBytes, clusters }: ImageCache): string[] {
  const size = sizeBytes === undefined ? "-" : `${Math.ceil(sizeBytes / 2 ** 20)} MiB`;
  return [name, nodeImage.replace(/@.*/, ""), size, clusters.join(",") || "-"];
}
