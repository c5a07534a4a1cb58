import type { ClusterAccess } from "../contract/cluster.ts";
import type { CallOptions } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { Bytes, Provider } from "../contract/provider/index.ts";

export interface LoadOptions extends CallOptions {
  /** The names of the nodes to load into. Defaults to all of them. */
  readonly nodes?: readonly string[] | undefined;
}

export interface LoadImagesOptions extends LoadOptions {
  /** The engine that holds the images: a provider, or the name of an installed one. Defaults to the cluster's. */
  readonly from?: Provider | string | undefined;
}

export interface ImageOperations {
  /** Copies images from an engine into the nodes. Layers that a node already has are not sent to it. */
  loadImages(references: readonly string[], options?: LoadImagesOptions): Promise<void>;
  /** Copies the images in a docker or OCI archive, plain or gzipped, into the nodes. It is read once. */
  loadImageArchive(archive: string | Uint8Array | Bytes, options?: LoadOptions): Promise<void>;
}

export function imageOperations(cluster: ClusterAccess, scope: Scope): ImageOperations {
  return {
    async loadImages(references, options = {}) {
      const { loadImages } = await import("../operations/load-images/load-images.ts");
      await loadImages(cluster, scope, references, options);
    },
    async loadImageArchive(archive, options = {}) {
      const { loadImageArchive } = await import("../operations/load-images/load-archive.ts");
      await loadImageArchive(cluster, archive, options);
    },
  };
}
