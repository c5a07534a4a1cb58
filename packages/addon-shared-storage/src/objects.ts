// The StorageClass, and the volumes whose files would go with the addon.
import { type AddonContext, KindredError, type KubernetesApi, type Node } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { CLASS_NAME, PROVISIONER, ROOT } from "./names.ts";

const CLASS_PATH = `/apis/storage.k8s.io/v1/storageclasses/${CLASS_NAME}`;
const VOLUMES_PATH = "/api/v1/persistentvolumes";

const STORAGE_CLASS = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: CLASS_NAME },
  provisioner: PROVISIONER,
  allowVolumeExpansion: true,
  reclaimPolicy: "Delete",
  volumeBindingMode: "Immediate",
};

interface PersistentVolume {
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly claimRef?: { readonly namespace: string; readonly name: string };
    readonly hostPath?: { readonly path: string };
    readonly local?: { readonly path: string };
  };
  readonly status?: { readonly phase?: string };
}

export async function addClass({ cluster, signal }: AddonContext<unknown>): Promise<void> {
  const api = await cluster.api({ signal });
  const existing = (await api.request({ path: CLASS_PATH }, { signal }).catch(ignoring("NOT_FOUND"))) as
    { provisioner: string } | undefined;
  if (existing && existing.provisioner !== PROVISIONER) {
    const message = `cluster "${cluster.name}" has a StorageClass "${CLASS_NAME}" of ${existing.provisioner}`;
    const remedy = "Delete that class first, or leave out --shared-storage.";
    throw new KindredError("STORAGE_CLASS_EXISTS", message, { remedy });
  }
  await api.apply([STORAGE_CLASS], { signal });
}

/** Files may have no volume: a retained one's outlast it, and a pod can mount the path itself. */
export async function describeData({ cluster, signal }: AddonContext<unknown>): Promise<string[]> {
  const [api, nodes] = await Promise.all([cluster.api({ signal }), cluster.internalNodes({ signal })]);
  const node = (nodes.find(({ running }) => running) ?? nodes[0]) as Node;
  const [volumes, listing] = await Promise.all([
    listVolumes(api, signal),
    node.run({ argv: ["find", ROOT, "-mindepth", "1", "-maxdepth", "1", "-print0"] }, { signal }),
  ]);
  const loose = listing
    .split("\0")
    .filter((path) => path && !volumes.some((volume) => pathOf(volume) === path));
  const described = volumes.map((volume) => {
    const claim = claimOf(volume);
    return claim ? `the claim ${claim.namespace}/${claim.name}` : `the volume ${volume.metadata.name}`;
  });
  return [...described, ...loose.map((path) => `the files at ${path}`)];
}

/** Finalizers are cleared, or a claim that a pod uses would stay bound to files that are gone. */
export async function deleteVolumes({ cluster, signal }: AddonContext<unknown>): Promise<void> {
  const api = await cluster.api({ signal });
  const paths = (await listVolumes(api, signal)).flatMap((volume) => {
    const claim = claimOf(volume);
    return [
      ...(claim ? [`/api/v1/namespaces/${claim.namespace}/persistentvolumeclaims/${claim.name}`] : []),
      `${VOLUMES_PATH}/${volume.metadata.name}`,
    ];
  });
  const body = { metadata: { finalizers: null } };
  for (const path of paths) {
    await api.request({ method: "DELETE", path }, { signal }).catch(ignoring("NOT_FOUND"));
    await api.request({ method: "PATCH", path, body }, { signal }).catch(ignoring("NOT_FOUND"));
  }
}

/** Those that a user has made by hand are among them. */
async function listVolumes(api: KubernetesApi, signal: AbortSignal): Promise<PersistentVolume[]> {
  const { items } = (await api.request({ path: VOLUMES_PATH }, { signal })) as { items: PersistentVolume[] };
  return items.filter((volume) => `${pathOf(volume)}/`.startsWith(`${ROOT}/`));
}

function pathOf({ spec }: PersistentVolume): string {
  return (spec.hostPath ?? spec.local)?.path ?? "";
}

/** A released volume still names its former claim, and another claim may have that name now. */
function claimOf({ spec, status }: PersistentVolume): PersistentVolume["spec"]["claimRef"] {
  return status?.phase === "Bound" ? spec.claimRef : undefined;
}
