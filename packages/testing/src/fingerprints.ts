import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { KindredError, messageOf, type Provider } from "@kindred/core";
import type { TestClusterOptions } from "./types.ts";

/** The names of a cluster's two checkpoints. Each holds a digest of all that it was made from. */
export interface CheckpointNames {
  readonly empty: string;
  readonly prepared: string;
}

export function digest(value: unknown): string {
  const content = value instanceof Uint8Array ? value : JSON.stringify(value);
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

export async function checkpointNames(
  provider: Provider,
  options: TestClusterOptions,
): Promise<CheckpointNames> {
  const {
    config,
    image,
    workers,
    controlPlanes,
    extensions,
    images = [],
    inputs = [],
    setup,
    signal,
  } = options;
  const source = config && "file" in config ? await digestOfPath(config.file) : config;
  const imageIds = await Promise.all(
    images.map(async (name) => (await provider.images.inspect(name, { signal }))?.id),
  );
  const contents = await Promise.all(
    inputs.map((path) => digestOfPath(path instanceof URL ? fileURLToPath(path) : path)),
  );
  return {
    empty: `empty-${digest([source, image, workers, controlPlanes, extensions])}`,
    prepared: `prepared-${digest([source, image, workers, controlPlanes, extensions, images, imageIds, contents, String(setup)])}`,
  };
}

async function digestOfPath(path: string): Promise<string> {
  const unreadable = (cause: unknown): never => {
    throw new KindredError("INVALID_ARGUMENT", `cannot read ${path}: ${messageOf(cause)}`, {
      remedy: "Paths are relative to the working directory.",
      cause,
    });
  };
  if (!(await stat(path).catch(unreadable)).isDirectory())
    return digest(await readFile(path).catch(unreadable));
  const entries: string[][] = [];
  for (const name of (await readdir(path).catch(unreadable)).sort())
    entries.push([name, await digestOfPath(join(path, name))]);
  return digest(entries);
}
