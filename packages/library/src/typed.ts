// Core takes configs as plain records, since it cannot know the addons. Here they are known.
import type * as core from "@kindred/core";
import type { ClusterFields, ExtensionFields } from "./documents.ts";

type Frozen<T> = { readonly [K in keyof T]: Frozen<T[K]> };

/** A kind `v1alpha4` Cluster. Its `kind` and `apiVersion` may be left out. */
export type ClusterDocument = Frozen<ClusterFields>;

/** The keys of the Extensions document, with those of kindred's own addons. */
export type ExtensionSettings = Frozen<ExtensionFields>;

/** A config file, the contents of one, or a Cluster document as an object. */
export type ConfigSource =
  Exclude<core.ConfigSource, { readonly object: unknown }> | { readonly object: ClusterDocument };

export type Typed<Options> = Omit<Options, "config" | "extensions"> & {
  readonly config?: ConfigSource;
  /** Keys of the Extensions document, merged over those in the config. */
  readonly extensions?: ExtensionSettings;
};

export type ConfigOptions = Typed<core.ConfigOptions>;
export type CreateOptions = Typed<core.CreateOptions>;

type CallWithConfig = "doctor" | "resolveConfig" | "renderConfig" | "neededImages";
type OptionsOf<Call extends CallWithConfig> = Typed<NonNullable<Parameters<core.Kindred[Call]>[0]>>;

export interface Kindred extends Omit<core.Kindred, "create" | CallWithConfig> {
  /** Creates a cluster. If that fails or is cancelled, nothing is left, unless `retain` is set. */
  create(options?: CreateOptions): Promise<core.Cluster>;
  /** Checks that the engine's machine suits the cluster that the options describe. It changes and pulls nothing. */
  doctor(options?: OptionsOf<"doctor">): Promise<core.DoctorReport>;
  /** The config that the options describe, checked, with defaults filled in and paths absolute. It needs no engine. */
  resolveConfig(options?: OptionsOf<"resolveConfig">): Promise<core.Config>;
  /** The kubeadm documents that each node would get, with placeholder addresses. It needs no engine. */
  renderConfig(options?: OptionsOf<"renderConfig">): Promise<core.RenderedConfig>;
  neededImages(options?: OptionsOf<"neededImages">): Promise<core.NeededImages>;
}
