import type { CallOptions } from "../../base/events.ts";
import type { AddonEndpoint } from "../../contract/addon.ts";
import type { ContainerRole } from "../../contract/names.ts";
import type { Check, ConfigOptions } from "../../contract/operations.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Limits } from "../../contract/provider/containers.ts";

export interface ClusterStatus {
  readonly name: string;
  readonly provider: string;
  /** No check failed. */
  readonly ok: boolean;
  readonly nodes: readonly NodeStatus[];
  /** Of the nodes, the API, DNS, added ports and each addon. Where a command mends a fault, it is the remedy. */
  readonly checks: readonly Check[];
  readonly ports: readonly PublishedPort[];
  readonly endpoints: readonly AddonEndpoint[];
}

export interface NodeStatus {
  readonly name: string;
  readonly role: ContainerRole;
  /** `running` is all that is known of the API balancer, and of any node while the API does not answer. */
  readonly state: "ready" | "not-ready" | "running" | "unresponsive" | "paused" | "stopped";
  readonly ipv4?: string | undefined;
  readonly ipv6?: string | undefined;
  /** The cores that it used just now, and its memory without idle file cache. */
  readonly usage?: { readonly cpus: number; readonly memoryBytes: number } | undefined;
  readonly limits?: Limits | undefined;
}

export interface DoctorReport {
  /** No check failed. There may still be warnings. */
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

export interface StatusOperations {
  /** Looks at each part of the cluster. It changes nothing, and gives up on a part after a few seconds. */
  status(options?: CallOptions): Promise<ClusterStatus>;
}

export interface DoctorLibrary {
  /**
   * Checks that the engine's machine suits the cluster that the options describe and, if that cluster exists,
   * that it works. It changes and pulls nothing.
   */
  doctor(options?: ConfigOptions & CallOptions): Promise<DoctorReport>;
}
