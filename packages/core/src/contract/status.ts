import type { CallOptions } from "../base/events.ts";
import type { AddonEndpoint } from "./addon.ts";
import type { ContainerRole } from "./names.ts";
import type { Check } from "./operations.ts";
import type { PublishedPort } from "./ports.ts";
import type { Limits } from "./provider/index.ts";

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

export interface ExportedConfig {
  /** A Cluster document, and an Extensions document if there is anything to put in it. */
  readonly documents: readonly Readonly<Record<string, unknown>>[];
  /** Passwords and tokens were replaced by `REDACTED`, and must be filled in before use. */
  readonly redacted: boolean;
}

export interface StatusOperations {
  /** Looks at each part of the cluster. It changes nothing, and gives up on a part after a few seconds. */
  status(options?: CallOptions): Promise<ClusterStatus>;
  /** A config that makes the cluster as it is now, with its added nodes and ports. Rejects with `MADE_BY_KIND`. */
  exportConfig(options?: CallOptions): Promise<ExportedConfig>;
}
