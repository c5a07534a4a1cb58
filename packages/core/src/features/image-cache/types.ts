import type { CallOptions } from "../../base/events.ts";

/** The unpacked layers of one node image, and of the `images` that clusters have used with it. */
export interface ImageCache {
  /** The start of the node image's ID. */
  readonly name: string;
  /** The engine's volume that holds it. */
  readonly volume: string;
  /** The node image, as it was named when the cache was made. */
  readonly nodeImage?: string | undefined;
  /** The entries of configs' `images` that it has layers of. */
  readonly images: readonly string[];
  /** Absent until it has been made in full. */
  readonly sizeBytes?: number | undefined;
  /** The clusters that use it, stopped and pruned ones too. */
  readonly clusters: readonly string[];
}

export interface ImageCacheLibrary {
  /** The engine's image caches, sorted by name. */
  imageCaches(options?: CallOptions): Promise<ImageCache[]>;
  /** Tells whether there was one of that name. Rejects with `VOLUME_IN_USE` while a cluster uses it. */
  deleteImageCache(name: string, options?: CallOptions): Promise<boolean>;
}
