import type { CallOptions } from "../../base/events.ts";

export type SourceType = "url" | "file" | "release" | "ci" | "source";

export interface BuildOptions extends CallOptions {
  /**
   * Where Kubernetes comes from: a version, `ci/latest`, the URL or path of a server tarball, or a checkout.
   * Without it and without `from`, a checkout is looked for in the working directory and in `GOPATH`.
   */
  readonly source?: string | undefined;
  /** Defaults to what `source` looks like. */
  readonly type?: SourceType | undefined;
  /** The new image's name. Defaults to `kindest/node:latest`. */
  readonly image?: string | undefined;
  /** Defaults to the `kindest/base` of the newest kind that kindred knows. */
  readonly baseImage?: string | undefined;
  /** A finished node image to start from, in place of a base image. */
  readonly from?: string | undefined;
  /** Defaults to the engine's. Another needs emulation. */
  readonly arch?: string | undefined;
  /** Images, and paths of image archives, that every node will have. */
  readonly preload?: readonly string[] | undefined;
  /** Files of certificates that every node will trust. */
  readonly caCertificates?: readonly string[] | undefined;
  /** A URL that stands in for `https://dl.k8s.io`. */
  readonly mirror?: string | undefined;
}

export interface BuiltImage {
  readonly image: string;
  readonly kubernetesVersion: string;
}

export interface BuildLibrary {
  /** Makes a node image in the engine. If that fails or is cancelled, nothing is left. */
  buildNodeImage(options?: BuildOptions): Promise<BuiltImage>;
}
