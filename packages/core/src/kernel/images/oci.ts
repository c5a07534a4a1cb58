import { createHash } from "node:crypto";
import * as z from "zod";

export const MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json";
export const CONFIG_TYPE = "application/vnd.oci.image.config.v1+json";
const LAYER_TYPE = "application/vnd.oci.image.layer.v1.tar";

/** The annotation from which containerd takes an imported image's name. */
export const NAME_ANNOTATION = "io.containerd.image.name";
/** Other tools put a whole name here, or only a tag. */
export const REF_ANNOTATION = "org.opencontainers.image.ref.name";

const descriptorSchema = z.object({
  mediaType: z.string().optional(),
  digest: z.string(),
  size: z.number(),
  annotations: z.record(z.string(), z.string()).nullish(),
});
export type Descriptor = z.infer<typeof descriptorSchema>;

export const indexSchema = z.object({ manifests: z.array(descriptorSchema) });
export const manifestSchema = z.object({
  mediaType: z.string().optional(),
  config: descriptorSchema,
  layers: z.array(descriptorSchema).nullable(),
});
export const configSchema = z.object({
  os: z.string(),
  architecture: z.string(),
  // A WebAssembly artifact has none.
  rootfs: z.object({ diff_ids: z.array(z.string()).nullish() }).optional(),
});
/** A docker archive's manifest.json. Its paths lead to other files of the archive. */
export const dockerManifestsSchema = z.array(
  z.object({
    Config: z.string(),
    RepoTags: z.array(z.string()).nullish(),
    Layers: z.array(z.string()).nullish(),
  }),
);

/** Gives `undefined` for a document that is missing or has another shape. */
export function parseDocument<T>(schema: z.ZodType<T>, content: Buffer | undefined): T | undefined {
  try {
    return content && schema.parse(JSON.parse(content.toString()));
  } catch {
    return undefined;
  }
}

export function digestOf(content: Uint8Array): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}

export function blobPath(digest: string): string {
  return `blobs/${digest.replace(":", "/")}`;
}

// zstd may start with a frame to skip, as pzstd writes it.
const MAGIC_NUMBERS = {
  gzip: /^1f8b08/,
  zstd: /^(28b52ffd|5.2a4d18)/,
  bzip2: /^425a68/,
  xz: /^fd377a585a00/,
};
export type Compression = keyof typeof MAGIC_NUMBERS;

export function compressionOf(head: Buffer): Compression | undefined {
  const hex = head.toString("hex", 0, 6);
  return (Object.keys(MAGIC_NUMBERS) as Compression[]).find((name) => MAGIC_NUMBERS[name].test(hex));
}

export function layerType(head: Buffer): string {
  const compression = compressionOf(head);
  return compression === "gzip" || compression === "zstd" ? `${LAYER_TYPE}+${compression}` : LAYER_TYPE;
}
