// The mounts that addons and features give to every node. They are kept in the cluster's record, so that a node which
// is added, restored or made again gets the same, also where the addon is not installed.
import { posix } from "node:path";
import type { Addon } from "../contract/addon.ts";
import type { ClusterRecord } from "../contract/cluster.ts";
import { CALL_LABEL, containerName, OWNER_LABEL } from "../contract/names.ts";
import type { Labels, Mount, VolumeMount } from "../contract/provider/index.ts";
import { nodeSettings } from "./addons.ts";

/** Marks a shared volume, and holds its path in the nodes. */
const SHARED_LABEL = "io.kindred.shared-volume.v1";

/** An engine volume that all nodes of one cluster mount. Its files are that cluster's data. */
export type SharedVolume = Required<Omit<VolumeMount, "empty" | "readOnly">>;

export function isSharedVolume({ labels }: { readonly labels?: Labels }): boolean {
  return labels?.[SHARED_LABEL] !== undefined;
}

export function sharedVolumes({ mounts = [] }: Pick<ClusterRecord, "mounts">): SharedVolume[] {
  return mounts.filter(isSharedMount);
}

/** Gives the record the shared volumes that its config's addons ask for. Those that it has keep their names. */
export function withAddonVolumes(
  record: ClusterRecord,
  addons: readonly Addon[],
  callId: string,
): ClusterRecord {
  const { mounts: former = [], ...rest } = record;
  const volumes = nodeSettings(addons, record.config).sharedVolumes.map(
    (path) => sharedVolumes(record).find(({ target }) => target === path) ?? newVolume(record, path, callId),
  );
  const mounts = [...former.filter((mount) => !isSharedMount(mount)), ...volumes];
  return mounts.length > 0 ? { ...rest, mounts } : rest;
}

/** Gives the record empty shared volumes in place of its own, which may belong to a cluster that still exists. */
export function withNewVolumes(record: ClusterRecord, callId: string): ClusterRecord {
  const renew = (mount: Mount): Mount =>
    isSharedMount(mount) ? newVolume(record, mount.target, callId) : mount;
  return record.mounts ? { ...record, mounts: record.mounts.map(renew) } : record;
}

function isSharedMount(mount: Mount): mount is SharedVolume {
  return mount.type === "volume" && isSharedVolume(mount);
}

/** It is named after the call, so that no cluster finds the files of an earlier one with its name. */
function newVolume({ config }: ClusterRecord, target: string, callId: string): SharedVolume {
  const cluster = config.cluster.name;
  const words = posix.resolve("/", target).replaceAll(/[^\w.]+/g, "-");
  const labels = {
    [OWNER_LABEL]: cluster,
    [CALL_LABEL]: callId,
    [SHARED_LABEL]: target,
    // On podman, `kind delete cluster` removes the volumes that have a node's name as a label, whatever its value.
    [containerName(cluster, "control-plane")]: "shared",
  };
  return { type: "volume", name: `kindred-${cluster}${words}-${callId.slice(0, 8)}`, target, labels };
}
