// What `manifests` has put into a cluster. It is an object of the cluster, so it follows rewinds and snapshots.
import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { KubernetesApi, ObjectReference } from "../../contract/cluster.ts";
import { getObject, pathOf } from "../../kernel/kubernetes/objects.ts";
import { referenceTo } from "../../kernel/kubernetes/stored.ts";
import type { ManifestSources } from "../../kernel/manifests/convert.ts";

const FORMAT_VERSION = "1";
const METADATA = { namespace: "kube-system", name: "kindred-manifests" };
const TARGET = { resource: "configmaps", ...METADATA } as const;

export interface Inventory {
  /** Of the manifests that were last applied in full. Empty while an update is applying others. */
  readonly digest: string;
  /** The objects that they created. One that was there before is only changed, and never deleted. */
  readonly created: readonly ObjectReference[];
}

export function digestOfManifests(sources: ManifestSources): string {
  const hash = createHash("sha256");
  for (const source of sources) {
    const parts = "text" in source ? [source.text] : source.files.map(({ content }) => content);
    for (const part of parts) hash.update(part).update("\0");
  }
  return hash.digest("hex");
}

export async function readInventory(api: KubernetesApi, options: Cancel): Promise<Inventory | undefined> {
  const stored = await getObject(api, TARGET, options);
  if (!stored) return undefined;
  const { data: { formatVersion, digest = "" } = {}, binaryData: { created = "" } = {} } = stored;
  try {
    if (formatVersion === FORMAT_VERSION)
      return {
        digest,
        created: JSON.parse(String(gunzipSync(Buffer.from(created, "base64")))) as ObjectReference[],
      };
  } catch {
    // It is reported below.
  }
  const name = `ConfigMap ${METADATA.namespace}/${METADATA.name}`;
  throw new KindredError("UNREADABLE_RECORD", `${name} is damaged, or from a newer kindred`, {
    remedy:
      "Upgrade kindred, or delete that ConfigMap. An update then deletes none of the manifests' former objects.",
  });
}

/** `undefined` removes it. */
export async function writeInventory(
  api: KubernetesApi,
  inventory: Inventory | undefined,
  options: Cancel,
): Promise<void> {
  if (!inventory) {
    await api.request({ method: "DELETE", path: pathOf(TARGET) }, options).catch(ignoring("NOT_FOUND"));
    return;
  }
  // An object may take 1 MiB, and there may be tens of thousands of names.
  const created = gzipSync(JSON.stringify(inventory.created.map(referenceTo))).toString("base64");
  const data = { formatVersion: FORMAT_VERSION, digest: inventory.digest };
  await api.apply(
    [{ apiVersion: "v1", kind: "ConfigMap", metadata: METADATA, data, binaryData: { created } }],
    options,
  );
}
