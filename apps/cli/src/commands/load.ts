import { access } from "node:fs/promises";
import { KindredError, type Bytes } from "@kindred/core/provider";
import { nameOption, nodesOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";

const STDIN_NAMES = ["-", "/dev/stdin"];

export function registerLoad(cli: Cli): void {
  cli
    .command("load docker-image")
    .description("Copy images from the engine into the nodes, sending only the layers that they lack")
    .argument("<image...>", "an image in the engine's store")
    .addOption(nameOption())
    .addOption(nodesOption("load into"))
    .option("--from <provider>", "the engine that holds the images (default: the cluster's)")
    .action(async (images, { name, nodes, from }) => {
      const cluster = await cli.cluster(name, { addons: false });
      await cluster.loadImages(images, { nodes, from, ...cli.call });
    });

  cli
    .command("load image-archive")
    .description("Copy the images in docker or OCI archives into the nodes")
    .argument("<archive...>", "a tar file, plain, gzip or zstd, or - for standard input")
    .addOption(nameOption())
    .addOption(nodesOption("load into"))
    .action(async (paths, { name, nodes }) => {
      // As in kind, a wrong path is refused before any archive is loaded.
      const archives = await Promise.all([...new Set(paths)].map((path) => source(path, cli)));
      const cluster = await cli.cluster(name, { addons: false });
      try {
        for (const archive of archives) await cluster.loadImageArchive(archive, { nodes, ...cli.call });
      } finally {
        // After a failure, a writer that has stalled would keep this process alive.
        if (paths.some((path) => STDIN_NAMES.includes(path))) cli.host.stdin().destroy();
      }
    });
}

async function source(path: string, { host }: Cli): Promise<string | Bytes> {
  if (!STDIN_NAMES.includes(path)) {
    await access(path).catch(() => {
      throw new KindredError("ARCHIVE_UNREADABLE", `Cannot read the image archive "${path}": no such file`, {
        remedy: 'Check the path. For an image in the engine, use "load docker-image".',
      });
    });
    return path;
  }
  const stdin = host.stdin();
  if ("isTTY" in stdin && stdin.isTTY) {
    throw new KindredError("ARCHIVE_UNREADABLE", "Standard input is a terminal, not an image archive", {
      remedy: "Pipe one in: docker save IMAGE | kindred load image-archive -",
    });
  }
  return stdin;
}
