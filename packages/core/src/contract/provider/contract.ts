import type { Cancel } from "../../base/cancel.ts";
import type { Containers } from "./containers.ts";
import type { EngineInfo, EngineLocation, EngineVersion } from "./engine.ts";
import type { Images, Networks, Volumes } from "./resources.ts";

/** The value that a plugin gives as `kindred.provider.contract` in its package.json. */
export const CONTRACT_VERSION = 1;

/** Container primitives on one engine. A provider knows nothing of Kubernetes. */
export interface Provider {
  /** The engine's name. It appears in each Node's provider ID. */
  readonly name: string;
  /**
   * The cheapest call that proves the engine answers. Rejects with `ENGINE_UNAVAILABLE` and the reason.
   * That error has `installed: true` if the engine is there but does not answer, and so may hold clusters.
   */
  ping(options: Cancel): Promise<EngineVersion>;
  info(options: Cancel): Promise<EngineInfo>;
  /** It answers from the user's settings, and gives the same answer for as long as the provider lives. */
  locate?(options: Cancel): Promise<EngineLocation>;
  readonly containers: Containers;
  readonly networks: Networks;
  readonly volumes: Volumes;
  readonly images: Images;
}

export interface ProviderOptions {
  /** The name by which the user chose this provider, which may be an alias such as `finch`. */
  readonly name?: string;
  /** Where to read the engine's settings, such as `PATH` and `DOCKER_HOST`. Defaults to `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

/** A plugin's default export. It must not touch the engine. */
export type ProviderFactory = (options?: ProviderOptions) => Provider;

/** The failures that callers branch on. Any other is `ENGINE_ERROR`, and quotes the engine. */
export type ProviderErrorCode =
  | "ENGINE_UNAVAILABLE"
  | "ENGINE_ERROR"
  | "NOT_FOUND"
  | "NOT_RUNNING"
  | "NAME_IN_USE"
  | "PORT_IN_USE"
  | "PORT_DENIED"
  | "ADDRESS_IN_USE"
  | "FIXED_ADDRESS_UNSUPPORTED"
  | "SUBNET_IN_USE"
  | "NETWORK_IN_USE"
  | "VOLUME_IN_USE";
