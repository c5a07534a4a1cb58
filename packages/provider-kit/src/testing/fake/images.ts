import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { KindredError, type Image, type Images } from "@kindred/core/provider";
import { archiveOf, type Entry } from "../archive.ts";
import { beginCall, type State } from "./state.ts";
import type { FakeImage, FakeOptions } from "./types.ts";

/** An image with the blobs that `save` writes for it. */
interface Built {
  readonly image: Image;
  readonly config: string;
  readonly layer: Buffer;
}

export function fakeImages(state: State, { registry = [] }: FakeOptions): Images {
  return {
    async inspect(reference, options) {
      await beginCall(options);
      const seed = findImage(state.images, reference);
      if (!seed) return undefined;
      const { id, names, os, architecture, layers } = (await build(seed)).image;
      return { id, names, os, architecture, layers };
    },

    async pull(reference, options) {
      await beginCall(options);
      const seed = findImage(registry.map(toSeed), reference);
      if (!seed) throw new KindredError("NOT_FOUND", `The registry has no image "${reference}"`);
      options.onProgress?.(`Pulled ${reference}`);
      state.images.unshift(seed);
    },

    async commit(container, { reference }, options) {
      await beginCall(options);
      const source = state.get(container);
      const files = source.files.under("/").flatMap(([path]) => {
        const text = source.readFile(`/${path}`);
        const isInVolume = source.volumes.some(({ target }) => `/${path}`.startsWith(`${target}/`));
        return text === undefined || isInVolume ? [] : [[`/${path}`, text] as const];
      });
      state.images.unshift({ names: [reference], files: Object.fromEntries(files) });
    },

    async remove(reference, options) {
      await beginCall(options);
      for (const [index, image] of state.images.entries())
        state.images[index] = { ...image, names: image.names.filter((name) => name !== reference) };
    },

    async *save(references, options) {
      await beginCall(options);
      const blobs = new Map<string, Entry>();
      const add = (content: string | Buffer): string => {
        const name = `blobs/sha256/${digest(content).slice("sha256:".length)}`;
        blobs.set(name, { name, content });
        return name;
      };
      const manifest = [];
      for (const reference of references) {
        const seed = findImage(state.images, reference);
        if (!seed) throw new KindredError("NOT_FOUND", `There is no image "${reference}"`);
        const { config, layer } = await build(seed);
        manifest.push({ Config: add(config), RepoTags: [reference], Layers: [add(layer)] });
      }
      yield* archiveOf([...blobs.values(), { name: "manifest.json", content: JSON.stringify(manifest) }]);
    },
  };
}

export function toSeed(image: string | FakeImage): FakeImage {
  return typeof image === "string" ? { names: [image] } : image;
}

export function findImage(images: readonly FakeImage[], reference: string): FakeImage | undefined {
  return images.find(
    ({ id, names }) => id === reference || names.includes(reference) || names.includes(`${reference}:latest`),
  );
}

async function build(seed: FakeImage): Promise<Built> {
  const { names, os = "linux", architecture = "amd64", files = {} } = seed;
  const entries = Object.entries(files).map(([path, content]) => ({ name: path.slice(1), content }));
  const layer = await buffer(archiveOf(entries));
  const layers = seed.layers ?? [digest(layer)];
  const config = JSON.stringify({
    os,
    architecture,
    comment: names[0],
    rootfs: { type: "layers", diff_ids: layers },
  });
  return { image: { id: seed.id ?? digest(config), names, os, architecture, layers }, config, layer };
}

function digest(content: string | Buffer): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}
