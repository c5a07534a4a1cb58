import { posix } from "node:path";
import { KindredError } from "../../../base/errors.ts";
import type { Work } from "../../../base/work.ts";
import type { Node } from "../../../contract/cluster.ts";
import type { NodeHandle } from "../../../kernel/node/handle.ts";
import type { Entry } from "../etcd/client.ts";
import { bodyOf, isIn, OBJECT } from "../etcd/objects.ts";
import { type StoredPod, podOf } from "../etcd/pods.ts";
import { type NodeVolumes, locate, type Location } from "./node-steps.ts";
import { type Manifest, type SavedNode, type SavedVolume, STORE } from "./store.ts";

/** Where the default StorageClass puts its volumes. */
const PROVISIONED = "/var/local-path-provisioner";

const SPEC = { source: 2, claim: 4 };
const SOURCE = { hostPath: 3, local: 20 };
const PATH = 1;
const CLAIM = { namespace: 2, name: 3 };

const SYSTEM_PATHS = [
  ...["/bin", "/dev", "/etc", "/kind", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr"],
  ...["/opt/cni", "/var/lib/containerd", "/var/lib/etcd", "/var/lib/kubelet", "/var/log", "/var/run", STORE],
];

/** A node, with what the checkpoint has of it. */
export interface NodeToRewind {
  readonly node: Node;
  readonly saved: SavedNode;
  readonly volumes: NodeVolumes;
}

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

/** A node's entry in the manifest. */
export async function describeNode(
  work: Work,
  node: NodeHandle,
  volumes: readonly SavedVolume[],
): Promise<SavedNode> {
  const where = await locate(node, [PROVISIONED, ...volumes.map(({ path }) => path)], work);
  const { leftOut, ...saved } = volumesToSave(volumes, where);
  for (const path of leftOut) {
    const message = `The files of the volume at ${path} will not be rewound: they are the host's, or the node needs them.`;
    work.emit({ type: "warning", message });
  }
  return { name: node.name, nodeName: await node.kubernetesName(work), ...saved };
}

/**
 * Chooses what a rewind may overwrite in one node. That is never a file that is mounted into the node, which
 * is the user's own, nor one that the node itself needs. A volume within another is saved as part of it.
 */
export function volumesToSave(
  volumes: readonly SavedVolume[],
  where: (path: string) => Location,
): Omit<SavedNode, "name" | "nodeName"> & { readonly leftOut: string[] } {
  const isOwn = (path: string): boolean => {
    const { real, mount } = where(path);
    return !mount && !SYSTEM_PATHS.some((other) => overlap(real, other));
  };
  const paths = volumes.map(({ path }) => path);
  const own = volumes
    .filter(({ path }) => isOwn(path))
    .map(({ path, pods }) => ({ path: where(path).real, pods }));
  const outermost: SavedVolume[] = [];
  for (const { path, pods } of own.sort((a, b) => a.path.length - b.path.length)) {
    const outer = outermost.find((other) => isWithin(path, other.path));
    if (outer) outer.pods.push(...pods);
    else outermost.push({ path, pods: [...pods] });
  }
  const linked = [PROVISIONED, ...paths].filter((path) => isOwn(path) && where(path).real !== path);
  return {
    volumes: outermost,
    ownsProvisioned: isOwn(PROVISIONED),
    links: Object.fromEntries(linked.map((path) => [path, where(path).real])),
    leftOut: paths.filter((path) => !isOwn(path)),
  };
}

export function nodeVolumesOf(
  checkpoint: string,
  { volumes, ownsProvisioned, links }: SavedNode,
): NodeVolumes {
  return {
    checkpoint,
    volumes,
    provisioned: ownsProvisioned ? (links?.[PROVISIONED] ?? PROVISIONED) : undefined,
  };
}

/** Refuses if a mount or a link now puts other files where the checkpoint's volumes were. */
export async function requireVolumesInPlace(
  work: Work,
  node: Node,
  { name: checkpoint, nodes }: Manifest,
): Promise<NodeToRewind> {
  const saved = nodes.find(({ name }) => name === node.name) as SavedNode;
  const { volumes, provisioned } = nodeVolumesOf(checkpoint, saved);
  const paths = [...Object.keys(saved.links ?? {}), ...saved.volumes.map(({ path }) => path)];
  if (provisioned) paths.push(provisioned);
  const where = await locate(node, paths, work);
  const neverCopied = paths.filter((path) => !saved.links && where(path).real !== path);
  for (const path of paths) {
    const { real, mount } = where(path);
    if (neverCopied.includes(path)) {
      const message = `The checkpoint has no copy of ${path}, which leads through a link.`;
      work.emit({ type: "warning", message, remedy: "Take a new checkpoint, which will have one." });
    } else if (mount || real !== (saved.links?.[path] ?? path)) {
      const change = mount ? `something was mounted at ${mount}` : `it has come to lead to ${real}`;
      throw new KindredError(
        "VOLUME_MOVED",
        `${path} in node "${node.name}" cannot be rewound: since the checkpoint, ${change}`,
        { remedy: `Nothing was changed. Undo that ${mount ? "mount" : "link"}, or take a new checkpoint.` },
      );
    }
  }
  const copied = {
    checkpoint,
    volumes: volumes.map((volume) => (volume && neverCopied.includes(volume.path) ? undefined : volume)),
    provisioned: provisioned && neverCopied.includes(provisioned) ? undefined : provisioned,
  };
  return { node, saved, volumes: copied };
}

/** The provisioner's helper pods, which make and delete volumes, mount them by path and have no claim. */
export function mayWriteVolumes(
  { claims, hostPaths }: StoredPod,
  { volumes, links = {} }: SavedNode,
): boolean {
  const paths = [PROVISIONED, ...Object.keys(links), ...volumes.map(({ path }) => path)];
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
