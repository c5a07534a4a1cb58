import { addAbortSignal } from "node:stream";
import type { Command } from "@commander-js/extra-typings";
import type { ConfigOptions, ConfigSource } from "@kindred/core";
import type { Cli } from "../context.ts";
import { nameOption } from "./options.ts";
import { parseCount } from "./values.ts";

/** The library refuses a larger config, so there is no need to read an endless one. */
const STDIN_LIMIT_BYTES = 1024 * 1024;

// A type alias, since commander needs one that fits a plain record.
type ConfigFlags = {
  name?: string;
  config?: string;
  image?: string;
  workers?: number;
  controlPlanes?: number;
  plain?: true;
  apiOnly?: true;
  imageCache?: true;
  gpus?: string;
};

/** Adds the flags that describe a cluster. */
export function withConfigFlags(command: Command): Command<[], ConfigFlags> {
  return command
    .addOption(nameOption())
    .option("--config <file>", "a kind config file, or - for standard input")
    .option("--image <image>", "the image for every node")
    .option("--workers <count>", "the total number of worker nodes", parseCount)
    .option("--control-planes <count>", "the total number of control-plane nodes", parseCount)
    .option("--gpus <gpus>", "give every node NVIDIA GPUs: all, a count, or a list such as device=0,2")
    .option("--plain", "set up as kind does, with no tuned setting and no reordered work")
    .option("--api-only", "run only the control plane and its controllers, with no Node")
    .option("--image-cache", "unpack images once, and share them among nodes and later clusters");
}

export async function configOptions(flags: ConfigFlags, cli: Cli): Promise<ConfigOptions> {
  const { name, image, workers, controlPlanes, plain, apiOnly, imageCache, gpus } = flags;
  const extensions = {
    ...cli.extensions,
    ...(plain && { plain }),
    ...(apiOnly && { apiOnly }),
    ...(imageCache && { imageCache }),
    ...(gpus !== undefined && { gpus }),
  };
  return {
    name,
    image,
    defaultImage: [cli.host.env.KINDRED_DEFAULT_IMAGE].find(Boolean),
    workers,
    controlPlanes,
    config: flags.config === undefined ? undefined : await configSource(flags.config, cli),
    extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
  };
}

async function configSource(file: string, { host }: Cli): Promise<ConfigSource> {
  if (file !== "-") return { file };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(host.signal, host.stdin()) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > STDIN_LIMIT_BYTES) break;
  }
  return { text: Buffer.concat(chunks), label: "<stdin>" };
}
