import { stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Config, ExtraMount, Provider } from "@kindred/core";
import { download, pullImage } from "@kindred/core/addon";
import { addonImages, isArchivePath, listManifestFiles, VERSION } from "@kindred/core/internal";
import { digest, digestOfPath } from "./digests.ts";
import type { TestClusterOptions } from "./types.ts";

const URL_START = /^https?:\/\//i;

/** The names of a cluster's two checkpoints. Each holds a digest of all that it was made from. */
export interface CheckpointNames {
  readonly empty: string;
  readonly prepared: string;
}

export interface Ingredients {
  readonly provider: Provider;
  readonly config: Config;
  /** Names the test run. */
  readonly run: string;
}

export async function checkpointNames(
  ingredients: Ingredients,
  options: TestClusterOptions,
): Promise<CheckpointNames> {
  const { provider, config, run } = ingredients;
  const { images = [], inputs, setup, restart, signal } = options;
  const inputDigests = await Promise.all(
    (inputs ?? []).map((path) => digestOfPath(path instanceof URL ? fileURLToPath(path) : path)),
  );
  const empty = digest(config) + (await endingOfEmpty(ingredients, options));
  // Only `inputs` can tell whether what a set-up reads and calls is still the same.
  const setUpFrom = setup && [String(setup), inputs ? [inputs, inputDigests] : run];
  const prepared = digest([
    empty,
    images,
    await Promise.all(images.map((image) => idOf(provider, image, signal))),
    setUpFrom,
    restart,
  ]);
  return { empty: `empty-${empty}`, prepared: `prepared-${prepared}` };
}

/** The part of the empty checkpoint's name that stands for all but the config's own text. */
export async function endingOfEmpty(ingredients: Ingredients, options: TestClusterOptions): Promise<string> {
  return `-${digest([VERSION, await digestsOfNamed(ingredients, options)])}`;
}

async function idOf({ images }: Provider, image: string, signal: AbortSignal | undefined): Promise<unknown> {
  return (await images.inspect(image, { signal }))?.id;
}

/** Stands for the contents of each file, URL and image that the config names. */
async function digestsOfNamed(
  { provider, config }: Ingredients,
  { signal, env = process.env, addons: known = [] }: TestClusterOptions,
): Promise<unknown[]> {
  const { manifests = [], caCertificates = [], images = [], addons } = config.extensions;
  const names = new Set([
    ...config.cluster.nodes.map(({ image }) => image),
    ...images.filter((source) => !isArchivePath(source)),
    ...addonImages(known, config, await provider.info({ signal })),
  ]);
  const digests: unknown[] = [];
  for (const name of names) {
    // The create would pull a missing image too, and the next run would then take its ID for a change.
    digests.push(
      (await idOf(provider, name, signal)) ??
        (await pullImage(provider, name, { signal }).then(() => idOf(provider, name, signal))),
    );
  }
  const paths = [
    ...(await listManifestFiles(manifests)),
    ...caCertificates,
    ...images.filter(isArchivePath),
    ...(await mountedSettings(config)),
    ...(await filesAmong(textsIn(addons))),
  ];
  for (const path of paths) digests.push(path, await digestOfPath(path));
  for (const url of manifests.filter((source) => URL_START.test(source)))
    digests.push(digest(await download(url, { signal, env })));
  return digests;
}

/** Mounts that components read as they start. Any other folder is seen as it is now, and pods may write to it. */
async function mountedSettings({ cluster }: Config): Promise<string[]> {
  const patches = JSON.stringify(
    [cluster, ...cluster.nodes].map((each) => [each.kubeadmConfigPatches, each.kubeadmConfigPatchesJSON6902]),
  );
  const holdsSettings = ({ containerPath, readOnly }: ExtraMount): boolean =>
    /^\/(etc|kind)\//.test(containerPath) || (readOnly && patches.includes(containerPath));
  const paths: string[] = [];
  for (const mount of cluster.nodes.flatMap(({ extraMounts }) => extraMounts)) {
    const stats = await stat(mount.hostPath).catch(() => undefined);
    if (stats?.isFile() || (stats?.isDirectory() && holdsSettings(mount))) paths.push(mount.hostPath);
  }
  return paths;
}

/** An addon's settings do not say which of them are paths. */
async function filesAmong(texts: readonly string[]): Promise<string[]> {
  const stats = await Promise.all(texts.map((text) => stat(text).catch(() => undefined)));
  return texts.filter((_, index) => stats[index]?.isFile());
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
