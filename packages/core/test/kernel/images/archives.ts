// Synthetic archives. Their shapes follow the OCI image layout and docker's image specification v1.2.
import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { pack } from "tar-stream";

export type Files = Record<string, Buffer | string | { symlink: string }>;

export const digest = (content: Buffer | string) =>
  `sha256:${createHash("sha256").update(content).digest("hex")}`;
export const hex = (content: Buffer | string) => digest(content).slice("sha256:".length);
const descriptor = (mediaType: string, content: string) => ({
  mediaType,
  digest: digest(content),
  size: content.length,
});

export async function tar(files: Files): Promise<Buffer> {
  const archive = pack();
  for (const [name, content] of Object.entries(files)) {
    if (typeof content === "object" && "symlink" in content) {
      archive.entry({ name, type: "symlink", linkname: content.symlink });
    } else archive.entry({ name }, content);
  }
  archive.finalize();
  return buffer(archive as AsyncIterable<Uint8Array>);
}

export function blobs(...contents: string[]): Files {
  return Object.fromEntries(contents.map((content) => [`blobs/sha256/${hex(content)}`, content]));
}

export function image(layers: string[], platform = "linux/amd64") {
  const [os = "", architecture = ""] = platform.split("/");
  const config = JSON.stringify({
    os,
    architecture,
    rootfs: { type: "layers", diff_ids: layers.map(digest) },
  });
  const mediaType = "application/vnd.oci.image.manifest.v1+json";
  const manifest = JSON.stringify({
    schemaVersion: 2,
    mediaType,
    config: descriptor("application/vnd.oci.image.config.v1+json", config),
    layers: layers.map((layer) => descriptor("application/vnd.oci.image.layer.v1.tar", layer)),
  });
  const root = { ...descriptor(mediaType, manifest), platform: { os, architecture } };
  return {
    id: digest(config),
    os,
    architecture,
    layers,
    config,
    manifest,
    root,
    files: blobs(...layers, config, manifest),
  };
}
export type TestImage = ReturnType<typeof image>;

/** An index of all the `listed` images, with the files of only the `held` ones. */
export function index(listed: TestImage[], held = listed) {
  const mediaType = "application/vnd.oci.image.index.v1+json";
  const document = JSON.stringify({ schemaVersion: 2, mediaType, manifests: listed.map(({ root }) => root) });
  return {
    root: descriptor(mediaType, document),
    files: Object.assign(blobs(document), ...held.map(({ files }) => files)) as Files,
  };
}

export function ociArchive(
  named: Record<string, { root: object; files: Files }>,
  annotation = "io.containerd.image.name",
) {
  const manifests = Object.entries(named).map(([name, { root }]) => ({
    ...root,
    annotations: { [annotation]: name },
  }));
  return tar({
    ...(Object.assign({}, ...Object.values(named).map(({ files }) => files)) as Files),
    "index.json": JSON.stringify({ schemaVersion: 2, manifests }),
    "oci-layout": '{"imageLayoutVersion":"1.0.0"}',
  });
}

/** By default its layers are named as podman names them. */
export function dockerArchive(
  named: Record<string, TestImage>,
  layerPath = (layer: string) => `${hex(layer)}.tar`,
) {
  const files: Files = {};
  const listing = Object.entries(named).map(([name, { config, layers }]) => {
    for (const layer of layers) files[layerPath(layer)] = layer;
    files[`${hex(config)}.json`] = config;
    return { Config: `${hex(config)}.json`, RepoTags: name ? [name] : null, Layers: layers.map(layerPath) };
  });
  return tar({ ...files, "manifest.json": JSON.stringify(listing) });
}

/** One zstd frame of one uncompressed block, after a frame to skip. */
export function storedZstd(content: Buffer): Buffer {
  const blockHeader = Buffer.alloc(3);
  blockHeader.writeUIntLE(content.length * 8 + 1, 0, 3);
  return Buffer.concat([Buffer.from("502a4d1802000000abcd" + "28b52ffd0038", "hex"), blockHeader, content]);
}
