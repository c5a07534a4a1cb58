import type { Cancel } from "../../base/cancel.ts";
import type { Bytes, Labels } from "./engine.ts";

export interface Networks {
  inspect(name: string, options: Cancel): Promise<Network | undefined>;
  /** Networks that have all the labels. An empty value matches any value. */
  list?(labels: Labels, options: Cancel): Promise<Network[]>;
  /** Creates a bridge network. Rejects with `NAME_IN_USE` or `SUBNET_IN_USE`. */
  create(spec: NetworkSpec, options: Cancel): Promise<void>;
  /** Takes a name or an ID. Removing one that is gone succeeds. Rejects with `NETWORK_IN_USE`. */
  remove(network: string, options: Cancel): Promise<void>;
}

export interface NetworkSpec {
  readonly name: string;
  /** With no IPv4 subnet here, the engine picks one. */
  readonly subnets: readonly Subnet[];
  readonly labels?: Labels;
  /** Driver options, as `inspect` reports them. They are laid over the provider's defaults. */
  readonly options?: Readonly<Record<string, string>>;
  /** The network has no route out. */
  readonly internal?: boolean;
}

export interface Network extends Required<NetworkSpec> {
  readonly id: string;
  readonly driver: string;
  /**
   * Apart from its subnets, labels and `internal`, it is just as `create` makes a network by default, so
   * making it again would lose nothing. Absent if the provider cannot tell.
   */
  readonly hasDefaultSettings?: boolean;
}

export interface Subnet {
  readonly cidr: string;
  readonly gateway?: string;
  /** The part, as a CIDR, from which the engine hands out addresses. Fixed ones may lie outside it. */
  readonly dynamicRange?: string;
}

export interface Volumes {
  /** Volumes that have all the labels. An empty value matches any value. */
  list(labels: Labels, options: Cancel): Promise<Volume[]>;
  /** Creating a volume that exists succeeds and changes nothing. */
  create(volume: Volume, options: Cancel): Promise<void>;
  /** Removing one that is gone succeeds. Rejects with `VOLUME_IN_USE`. */
  remove(name: string, options: Cancel): Promise<void>;
}

export interface Volume {
  readonly name: string;
  readonly labels: Labels;
}

export interface Images {
  /** Looks in the engine's own store, resolving a short name as the engine does. */
  inspect(reference: string, options: Cancel): Promise<Image | undefined>;
  /** Rejects with `NOT_FOUND` when the registry answers that it lacks or withholds the image. */
  pull(reference: string, options: Cancel & PullOptions): Promise<void>;
  /** One docker or OCI archive that holds each of the images. */
  save(references: readonly string[], options: Cancel & PlatformOption): Bytes;
  /**
   * Makes an image of a stopped container's files, without its volumes. It has the settings of the container's
   * image, but for those given. A short name is completed as docker does. Without this call, no node image is built.
   */
  commit?(container: string, image: NewImage, options: Cancel): Promise<void>;
  /** Removes a name, and the image with its last. Removing one that is gone succeeds. */
  remove?(reference: string, options: Cancel): Promise<void>;
}

export interface NewImage {
  readonly reference: string;
  readonly entrypoint: readonly string[];
  /** Defaults to none. */
  readonly command?: readonly string[];
  /** That of the container's image, for an engine that would lose it. */
  readonly stopSignal: string;
}

export interface PlatformOption {
  /** Such as `linux/arm64`. It is given only when it is not the engine's own. */
  readonly platform?: string | undefined;
}

export interface PullOptions extends PlatformOption {
  readonly onProgress?: (status: string) => void;
}

export interface Image {
  /** `sha256:` and a digest: the config's on most engines, the manifest's or index's on some. */
  readonly id: string;
  /** Its `repository:tag` and `repository@digest` names, as the engine stores them. */
  readonly names: readonly string[];
  readonly os: string;
  readonly architecture: string;
  /** The digest of each uncompressed layer, lowest first. */
  readonly layers: readonly string[];
  /** How its containers start. Without this, an image that is built from it gets kind's entrypoint. */
  readonly settings?: {
    readonly entrypoint: readonly string[];
    readonly command: readonly string[];
    /** Each as `NAME=value`. */
    readonly env: readonly string[];
    readonly stopSignal?: string | undefined;
  };
}
