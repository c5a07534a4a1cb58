import type { CallOptions } from "../../base/events.ts";

export interface UpgradeOptions extends CallOptions {
  /** Such as `1.35` or `1.35.8`, for kind's published image of it. Give this or `image`. */
  readonly kubernetesVersion?: string | undefined;
  readonly image?: string | undefined;
  /** Leaves the workers, kube-proxy, CoreDNS, the pod network and the storage as they are. */
  readonly controlPlaneOnly?: boolean | undefined;
  /** How long each node may take to boot. Defaults to 90 seconds. */
  readonly bootTimeoutMs?: number | undefined;
}

export interface Upgraded {
  /** The control plane's Kubernetes now, such as `v1.35.8`. */
  readonly version: string;
  /** False if the cluster had that image already. */
  readonly changed: boolean;
}

export interface UpgradeOperations {
  /**
   * Takes the running cluster to a later patch or to the next minor version, and keeps its data. If a node does not
   * come back, all are put back as they were. Rejects with `UPGRADE_REFUSED` before it changes anything.
   */
  upgrade(options: UpgradeOptions): Promise<Upgraded>;
}
