import type { CallOptions } from "../base/events.ts";
import type { Provider } from "./provider/contract.ts";

export interface LoadOptions extends CallOptions {
  /** The names of the nodes to load into. Defaults to all of them. */
  readonly nodes?: readonly string[] | undefined;
}

export interface LoadImagesOptions extends LoadOptions {
  /** The engine that holds the images: a provider, or the name of an installed one. Defaults to the cluster's. */
  readonly from?: Provider | string | undefined;
}

/** One name of an image in a cluster's nodes. */
export interface ImageInNodes {
  /** As a node looks it up, such as `docker.io/library/app:dev`. For an image with no name, its ID. */
  readonly name: string;
  readonly id: string;
  readonly sizeBytes: number;
  /** The nodes on which the name stands for this ID. */
  readonly nodes: readonly string[];
}

/** What a cluster needs in order to be created with no network. */
export interface NeededImages {
  /** Beyond what every node image has. They suit `preload`. */
  readonly nodes: readonly string[];
  readonly engine: readonly string[];
}
