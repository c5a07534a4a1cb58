// Each object that an addon creates is labelled with its key, so that turning the addon off finds it again.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import type { ClusterAccess, KubernetesObject } from "../../contract/cluster.ts";
import { FIELD_MANAGER, ObjectReader, type StoredObject } from "../kubernetes/stored.ts";

const ADDON_LABEL = "kindred/addon";

export type OnApplied = (objects: readonly KubernetesObject[]) => void;

/** The cluster, but with an `api().apply` that labels. An object that was there before is only changed. */
export function labellingObjects(cluster: ClusterAccess, key: string, onApplied?: OnApplied): ClusterAccess {
  const value = labelValue(key);
  const api: ClusterAccess["api"] = async (options) => {
    const inner = await cluster.api(options);
    const reader = new ObjectReader(inner);
    return {
      ...inner,
      async apply(objects, options = {}) {
        // The apply bears a server that falters. An object without the label is merely never deleted.
        const found = await reader.get(objects, options).catch(ignoring("API_ERROR"));
        const isOwn = (index: number): boolean =>
          found !== undefined &&
          (!found[index] || found[index].object.metadata.labels?.[ADDON_LABEL] === value);
        const labelled = objects.map((object, index) => (isOwn(index) ? withLabel(object, value) : object));
        onApplied?.(objects);
        await inner.apply(labelled, options);
      },
    };
  };
  return { ...cluster, api };
}

/** A controller or a user may copy an object's labels, so it must also have been written by kindred. */
export async function objectsOfAddon(
  reader: ObjectReader,
  key: string,
  options: Cancel,
): Promise<StoredObject[]> {
  const objects = await reader.search({ labelSelector: `${ADDON_LABEL}=${labelValue(key)}` }, options);
  return objects.filter(({ metadata }) =>
    metadata.managedFields?.some(({ manager }) => manager === FIELD_MANAGER),
  );
}

function withLabel(object: KubernetesObject, value: string): KubernetesObject {
  const labels = { ...(object.metadata.labels as object | undefined), [ADDON_LABEL]: value };
  return { ...object, metadata: { ...object.metadata, labels } };
}

function labelValue(key: string): string {
  return key
    .replaceAll(/[^\w.-]/g, "-")
    .slice(0, 63)
    .replaceAll(/^[_.-]+|[_.-]+$/g, "");
}
