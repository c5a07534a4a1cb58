import { posix } from "node:path";
import type { Entry } from "../etcd/client.ts";
import { bodyOf, isIn, OBJECT } from "../etcd/objects.ts";
import { type Pod, podOf } from "../etcd/pods.ts";
import { type SavedNode, type SavedVolume, STORE } from "./store.ts";

/** Where the default StorageClass puts its volumes. */
export const PROVISIONED = "/var/local-path-provisioner";

const SPEC = { source: 2, claim: 4 };
const SOURCE = { hostPath: 3, local: 20 };
const PATH = 1;
const CLAIM = { namespace: 2, name: 3 };

const OWN_MOUNTS = ["/", "/var", "/tmp"];
const SYSTEM_PATHS = [
  ...[
    "/bin",
    "/dev",
    "/etc",
    "/kind",
    "/lib",
    "/lib64",
    "/opt/cni",
    "/proc",
    "/run",
    "/sbin",
    "/sys",
    "/usr",
  ],
  ...["/var/lib/containerd", "/var/lib/etcd", "/var/lib/kubelet", "/var/log", "/var/run", STORE],
];

/** The directories of the PersistentVolumes that lie on nodes, with the pods that mount each. */
export function localVolumes(entries: readonly Entry[]): SavedVolume[] {
  const users = entries
    .filter(({ key }) => isIn("pods", key))
    .map(({ value }) => podOf(value))
    .filter(({ claims }) => claims.length > 0);
  return entries
    .filter(({ key }) => isIn("persistentvolumes", key))
    .flatMap(({ value }) => {
      const spec = bodyOf(value).message(OBJECT.spec);
      const source = spec.message(SPEC.source);
      const path = source.message(SOURCE.hostPath).text(PATH) || source.message(SOURCE.local).text(PATH);
      if (path === "") return [];
      const claim = spec.message(SPEC.claim);
      const pods = users.filter(
        ({ namespace, claims }) =>
          namespace === claim.text(CLAIM.namespace) && claims.includes(claim.text(CLAIM.name)),
      );
      return { path: posix.resolve("/", path), pods: pods.map(({ uid }) => uid) };
    });
}

/**
 * Chooses what a rewind may overwrite in one node. That is never a file that is mounted into the node, which
 * is the user's own, nor one that the node itself needs. A volume within another is saved as part of it.
 */
export function volumesToSave(
  volumes: readonly SavedVolume[],
  mountPoints: readonly string[],
): Omit<SavedNode, "name" | "nodeName"> & { readonly leftOut: string[] } {
  const untouchable = [...SYSTEM_PATHS, ...mountPoints.filter((path) => !OWN_MOUNTS.includes(path))];
  const isOwn = (path: string): boolean => !untouchable.some((other) => overlap(path, other));
  const outermost: SavedVolume[] = [];
  const own = volumes.filter(({ path }) => isOwn(path));
  for (const { path, pods } of own.sort((a, b) => a.path.length - b.path.length)) {
    const outer = outermost.find((other) => isWithin(path, other.path));
    if (outer) outer.pods.push(...pods);
    else outermost.push({ path, pods: [...pods] });
  }
  return {
    volumes: outermost,
    ownsProvisioned: isOwn(PROVISIONED),
    leftOut: volumes.map(({ path }) => path).filter((path) => !isOwn(path)),
  };
}

/** The provisioner's helper pods, which make and delete volumes, mount them by path and have no claim. */
export function mayWriteVolumes({ claims, hostPaths }: Pod, { volumes }: SavedNode): boolean {
  const paths = [PROVISIONED, ...volumes.map(({ path }) => path)];
  return (
    claims.length > 0 || hostPaths.some((own) => paths.some((path) => overlap(posix.resolve("/", own), path)))
  );
}

function overlap(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}

function isWithin(path: string, root: string): boolean {
  return path === root || path.startsWith(posix.join(root, "/"));
}
