// A seed is containerd's folder as a node has it once its images are unpacked, with links in place of the layers.
// A cache has one for the node image alone, and one for each set of further images. They all share their layers.
import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { PassThrough } from "node:stream";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Context, Run } from "../../kernel/context/context.ts";
import { withBareContainerd, withHelperContainer } from "../../kernel/images/helper-container.ts";
import {
  SHARED_LAYERS,
  SHARED_LAYERS_LABEL,
  type SharedLayers,
  sharedLayersMount,
} from "../../kernel/images/linked-var.ts";
import { provideImages } from "../../kernel/images/provide.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { isArchivePath } from "../../plan/image-sources.ts";
import makeSeed from "./scripts/make-seed.sh";
import { listCacheVolumes, receiptsAmong, removeReceipts, volumeOfCache, writeReceipt } from "./volumes.ts";

const NAME_LENGTH = 12;
const HEARTBEAT_MS = 2000;

export interface Contents {
  readonly nodeImage: string;
  /** Entries of a config's `images`. */
  readonly sources: readonly string[];
}

/** The seed of these images, which is made unless the cache has it. The engine must have the node image. */
export async function ensureSeed(run: Run, { nodeImage, sources: all }: Contents): Promise<SharedLayers> {
  // An archive that is not a regular file can be read only once.
  const identities = new Map(
    [...(await identify(run, all))].filter(([source, identity]) => identity || !isArchivePath(source)),
  );
  const sources = [...identities.keys()];
  const [id, volumes] = await run.all(
    (run) => imageIdOf(run, nodeImage),
    (run) => listCacheVolumes(run.provider, run),
  );
  const [volume, seed] = [volumeOfCache(id.slice(0, NAME_LENGTH)), seedName(id, identities)];
  if (!volumes.some(({ name }) => name === volume)) await removeReceipts(run.provider, volume, run);
  else if (receiptsAmong(volumes, volume).some((receipt) => receipt.seed === seed)) return { volume, seed };
  return run.step("Filling the image cache", (run) => fill(run, volume, { nodeImage, sources }));
}

/** Makes a damaged cache again, of those of the images that are still at hand. */
export async function remakeSeed(
  run: Run,
  { volume }: SharedLayers,
  { nodeImage, sources: all }: Contents,
): Promise<void> {
  await removeReceipts(run.provider, volume, run);
  const identities = await identify(run, all);
  const sources = all.filter((source) => identities.get(source));
  await run.step("Making the image cache again", (run) => fill(run, volume, { nodeImage, sources }));
}

/** Looks into the volume, since a receipt outlives what it is for. */
export function isWhole(run: Run, layers: SharedLayers, nodeImage: string): Promise<boolean> {
  const mounts = [sharedLayersMount(layers)];
  return withHelperContainer(run, { image: nodeImage, mounts }, async (helper) => {
    const argv = ["find", `${SHARED_LAYERS}/seeds/${layers.seed}`, "-xtype", "l"];
    const { exitCode, stdout: dangling } = await helper.exec({ argv }, run);
    return exitCode === 0 && dangling === "";
  });
}

async function fill(run: Run, volume: string, { nodeImage, sources }: Contents): Promise<SharedLayers> {
  const { provider } = run;
  await provider.volumes.create({ name: volume, labels: { [SHARED_LAYERS_LABEL]: nodeImage } }, run);
  const id = await imageIdOf(run, nodeImage);
  const mounts = [{ type: "volume", name: volume, target: SHARED_LAYERS } as const];

  return withHelperContainer(run, { image: nodeImage, mounts }, async (helper) => {
    const base = seedName(id, new Map());
    const bare = await runMakeSeed(run, helper, { names: [base], addImages: () => Promise.resolve(base) });
    await writeReceipt(provider, { ...bare, volume, nodeImage, images: [] }, run);
    if (sources.length === 0) return { volume, seed: base };

    const name = async (): Promise<string> => seedName(id, await identify(run, sources));
    const made = await runMakeSeed(run, helper, {
      names: [await name(), base],
      // An image that is pulled on the way has an ID only afterwards.
      addImages: () => provideImages(run, [helper], { engine: provider, sources }).then(name),
    });
    await writeReceipt(provider, { ...made, volume, nodeImage, images: sources }, run);
    return { volume, seed: made.seed };
  });
}

interface Making {
  /** The seed's name, and that of the one that it starts from. */
  readonly names: readonly string[];
  /** Called once the seed's containerd answers, unless the seed is whole already. It resolves with the final name. */
  readonly addImages: () => Promise<string>;
}

/** The script holds the cache's lock, and gives it up if the heartbeat ends. */
async function runMakeSeed(
  { signal }: Context,
  helper: NodeHandle,
  { names, addImages }: Making,
): Promise<{ seed: string; sizeBytes: number }> {
  const [stdin, stdout] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  stdin.on("error", () => undefined).write("\n");
  const heartbeat = setInterval(() => stdin.write("\n"), HEARTBEAT_MS);
  let printed = "";
  const firstLine = new Promise((resolve) => {
    stdout.on("data", (text: string) => (printed += text).includes("\n") && resolve(printed));
  });
  const argv = withBareContainerd(makeSeed, "make-seed", SHARED_LAYERS, ...names);
  const ended = helper.exec({ argv, stdin, stdout }, { signal });
  try {
    const answer = (await Promise.race([firstLine, ended])) === "ready\n" ? await addImages() : "";
    clearInterval(heartbeat);
    stdin.end(`${answer}\n`);
    const { exitCode, stderr } = await ended;
    const [, seed, kibibytes] = /^whole (\S+) (\d+)$/m.exec(printed) ?? [];
    if (seed) return { seed, sizeBytes: Number(kibibytes) * 1024 };
    const reason = stderr.trim().split("\n").slice(-3).join("\n") || `exit status ${exitCode}`;
    throw new KindredError("COMMAND_FAILED", `could not unpack the layers of "${helper.image}": ${reason}`);
  } finally {
    clearInterval(heartbeat);
    stdin.end();
  }
}

/** What each source is at present: an image's ID, or an archive's size and time. It is empty for one that is absent. */
async function identify(context: Context, sources: readonly string[]): Promise<Map<string, string>> {
  const entries = await context.map(sources, async (source, context): Promise<[string, string]> => {
    if (!isArchivePath(source))
      return [source, (await context.provider.images.inspect(source, context))?.id ?? ""];
    const file = await stat(source).catch(ignoring("ENOENT"));
    return [source, file?.isFile() ? `${file.size} ${file.mtimeMs}` : ""];
  });
  return new Map(entries);
}

function seedName(nodeImageId: string, identities: ReadonlyMap<string, string>): string {
  const text = [nodeImageId, ...[...identities].map((entry) => entry.join(" ")).sort()].join("\n");
  return createHash("sha256").update(text).digest("hex").slice(0, NAME_LENGTH);
}

async function imageIdOf(context: Context, nodeImage: string): Promise<string> {
  const image = await context.provider.images.inspect(nodeImage, context);
  if (!image) throw new KindredError("NOT_FOUND", `the engine no longer has image "${nodeImage}"`);
  return image.id.replace("sha256:", "");
}
