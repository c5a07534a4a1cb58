import type { Cancel } from "../../base/cancel.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import type { ExtraMount } from "../../contract/config.ts";
import type { NodeHandle } from "../node/handle.ts";
import { liesInMount } from "../node/user-mounts.ts";
import { listObjects } from "./objects.ts";
import type { Metadata, NodeRequirement, PersistentVolume } from "./types.ts";

/** A claim whose data would go with a node. */
export interface ClaimOnNode {
  readonly namespace: string;
  readonly name: string;
  readonly volume: string;
  /** Other nodes have files of the volume too, as each has its own folder for a `hostPath`. */
  readonly isAlsoElsewhere: boolean;
}

export interface LeavingNode {
  /** The name of its Node. */
  readonly name: string;
  /** Its container, unless that is gone. */
  readonly handle: NodeHandle | undefined;
  readonly mounts: readonly ExtraMount[];
  readonly others: readonly NodeHandle[];
}

export async function claimsOnNode(
  api: KubernetesApi,
  node: LeavingNode,
  options: Cancel,
): Promise<ClaimOnNode[]> {
  // The claim of an ephemeral volume belongs to its pod, and is meant to go with it.
  const claims = (await listObjects(api, { resource: "persistentvolumeclaims" }, options)).filter(
    ({ metadata }) => !metadata.ownerReferences?.some(({ kind }) => kind === "Pod"),
  );
  if (claims.length === 0) return [];
  const [volumes, nodes] = await Promise.all([
    listObjects(api, { resource: "persistentvolumes" }, options),
    listObjects(api, { resource: "nodes" }, options),
  ]);

  const found: ClaimOnNode[] = [];
  const staysBehind = (path: string): boolean =>
    liesInMount(path, node.mounts) || isShared(path, node.others);
  for (const { metadata, spec } of claims) {
    const volume = volumes.find((each) => each.metadata.name === spec.volumeName);
    const path = (volume?.spec.hostPath ?? volume?.spec.local)?.path;
    if (!volume || (path !== undefined && staysBehind(path))) continue;
    const allowed = nodes.filter((each) => allows(volume, each.metadata)).map((each) => each.metadata.name);
    const isPinned = volume.spec.nodeAffinity !== undefined && allowed.length === 1;
    if (!allowed.includes(node.name)) continue;
    if (!isPinned && (path === undefined || !(await mayHaveFiles([node.handle], path, options)))) continue;
    const isAlsoElsewhere = !isPinned && (await mayHaveFiles(node.others, path ?? "", options));
    found.push({
      namespace: metadata.namespace,
      name: metadata.name,
      volume: volume.metadata.name,
      isAlsoElsewhere,
    });
  }
  return found;
}

/** Only /var is a node's own volume. Any other is mounted by all nodes, and stays. */
function isShared(path: string, nodes: readonly NodeHandle[]): boolean {
  const volumes = nodes.flatMap(({ container }) => container.volumes);
  return volumes.some(({ target }) => target !== "/var" && `${path}/`.startsWith(`${target}/`));
}

function allows({ spec }: PersistentVolume, { name, labels = {} }: Metadata): boolean {
  const holds = ({ key, operator, values = [] }: NodeRequirement): boolean => {
    const value = key === "metadata.name" ? name : labels[key];
    if (operator === "In" || operator === "NotIn")
      return (value !== undefined && values.includes(value)) === (operator === "In");
    return (value === undefined) === (operator === "DoesNotExist");
  };
  const terms = spec.nodeAffinity?.required?.nodeSelectorTerms ?? [{}];
  return terms.some(({ matchExpressions = [], matchFields = [] }) =>
    [...matchExpressions, ...matchFields].every(holds),
  );
}

/** A node that is stopped cannot be asked, and so may have files. */
async function mayHaveFiles(
  nodes: readonly (NodeHandle | undefined)[],
  path: string,
  options: Cancel,
): Promise<boolean> {
  const argv = ["find", "-H", path, "!", "-type", "d", "-print", "-quit"];
  for (const node of nodes)
    if (!node?.running || (await node.exec({ argv }, options)).stdout !== "") return true;
  return false;
}
