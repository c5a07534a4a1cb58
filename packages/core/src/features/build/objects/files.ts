import { stringify } from "yaml";
import type { KubernetesObject, NodeFile } from "../../../contract/cluster.ts";
import { WANTS_PATCHING, WANTS_TEMPLATING } from "../../../plan/system-objects.ts";
import { KINDNET_IMAGE, POD_NETWORK } from "./pod-network.ts";
import { STORAGE, STORAGE_IMAGES } from "./storage.ts";

export const MANIFEST_IMAGES: readonly string[] = [KINDNET_IMAGE, ...STORAGE_IMAGES];

/** Where kind and kindred look for them in a node. */
export function manifestFiles(): NodeFile[] {
  const markers = `# ${WANTS_TEMPLATING}\n# ${WANTS_PATCHING}\n`;
  return [
    { path: "/kind/manifests/default-cni.yaml", content: markers + serialize(POD_NETWORK) },
    { path: "/kind/manifests/default-storage.yaml", content: serialize(STORAGE) },
  ];
}

function serialize(objects: readonly KubernetesObject[]): string {
  const options = { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 } as const;
  return objects.map((object) => `---\n${stringify(object, options)}`).join("");
}
