// A cache is one volume for each node image. Only a container can look into it, which takes too long for every create.
// So each seed in it has a receipt: an empty volume whose label says that the seed was made.
import type { Cancel } from "../../base/cancel.ts";
import type { Provider, Volume } from "../../contract/provider/index.ts";
import { SHARED_LAYERS_LABEL, type SharedLayers } from "../../kernel/images/linked-var.ts";

/** The version covers the volume's layout. Another layout would take another name. */
const PREFIX = "kindred-image-cache-v1-";
/** A `Receipt` as JSON in base64url, since clients split labels at commas. */
const RECEIPT_LABEL = "io.kindred.image-cache.receipt.v1";

export interface Receipt extends SharedLayers {
  readonly images: readonly string[];
  /** Of the whole cache, once this seed was in it. */
  readonly sizeBytes: number;
}

export function volumeOfCache(name: string): string {
  return PREFIX + name;
}

/** The name of the cache that this volume is, if it is one. */
export function cacheOfVolume({ name }: Pick<Volume, "name">): string | undefined {
  return new RegExp(`^${PREFIX}([\\da-f]+)$`).exec(name)?.[1];
}

/** Caches and receipts. The label's value is the node image. */
export function listCacheVolumes(provider: Provider, options: Cancel): Promise<Volume[]> {
  return provider.volumes.list({ [SHARED_LAYERS_LABEL]: "" }, options);
}

export function receiptsAmong(volumes: readonly Volume[], volume: string): Receipt[] {
  return volumes
    .flatMap(({ labels }) => labels[RECEIPT_LABEL] ?? [])
    .map((text) => JSON.parse(Buffer.from(text, "base64url").toString()) as Receipt)
    .filter((receipt) => receipt.volume === volume);
}

export function writeReceipt(
  provider: Provider,
  { nodeImage, ...receipt }: Receipt & { readonly nodeImage: string },
  options: Cancel,
): Promise<void> {
  const text = Buffer.from(JSON.stringify(receipt)).toString("base64url");
  const labels = { [SHARED_LAYERS_LABEL]: nodeImage, [RECEIPT_LABEL]: text };
  return provider.volumes.create({ name: volumeOfReceipt(receipt), labels }, options);
}

export async function removeReceipts(provider: Provider, volume: string, options: Cancel): Promise<void> {
  for (const receipt of receiptsAmong(await listCacheVolumes(provider, options), volume))
    await provider.volumes.remove(volumeOfReceipt(receipt), options);
}

function volumeOfReceipt({ volume, seed }: SharedLayers): string {
  return `${volume}-receipt-${seed}`;
}
