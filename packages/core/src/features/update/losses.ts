// The data that an update would lose, by what it does to the nodes.
import { KindredError } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { ClusterRecord, Node } from "../../contract/cluster.ts";
import type { ExtraMount, NodeRole } from "../../contract/config.ts";
import type { Context, LiveCluster } from "../../kernel/context/context.ts";
import { claimsOnNode } from "../../kernel/kubernetes/node-volumes.ts";
import { listObjects } from "../../kernel/kubernetes/objects.ts";
import type { Pod } from "../../kernel/kubernetes/types.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { liesInMount, mountPoint } from "../../kernel/node/user-mounts.ts";
import { runtimePaths } from "../../kernel/reconfigure/files.ts";
import { creationTime } from "../../kernel/remake/protect.ts";
import { nodeSettings } from "../../plan/addons.ts";
import { sharedVolumes } from "../../plan/mounts.ts";
import { configOfNode } from "../../plan/nodes.ts";
import { innerOf, movedMounts } from "./refusals.ts";
import findWritten from "./scripts/find-written.sh";
import type { PresentNode } from "./target.ts";

/** A mount only hides the files of /var, and no boot keeps the others. */
const UNHARMED_BY_MOUNTS = /^\/(var|run|proc|sys|dev(?!\/shm))(\/|$)/;

interface Change {
  readonly from: ClusterRecord;
  readonly to: ClusterRecord;
  readonly removed: readonly PresentNode[];
}

export function refuseLosses(losses: readonly string[]): void {
  if (losses.length === 0) return;
  const message = `the update would lose data, so the cluster was left as it is:${losses.map((loss) => `\n  ${loss}`).join("")}`;
  throw new KindredError("UPDATE_LOSES_DATA", message, {
    remedy: "Copy what you need, and then delete these or pass --force.",
  });
}

export async function lossesInNodes(context: Context, live: LiveCluster, change: Change): Promise<string[]> {
  const losses = await inSharedVolumes(context, live, change);
  for (const node of live.members.nodes) {
    const isLeaving = change.removed.some(({ name }) => name === node.name);
    for (const find of isLeaving ? [onLeavingNode] : [underMovedMounts, underNewMounts])
      losses.push(...(await find(context, live, { node, ...change })));
  }
  return losses;
}

async function onLeavingNode(
  work: Work,
  { api, members }: LiveCluster,
  { node, from }: Change & { readonly node: NodeHandle },
): Promise<string[]> {
  const leaving = {
    name: await node.kubernetesName(work),
    handle: node,
    mounts: configOfNode(from.config.cluster, { name: node.name, role: node.role as NodeRole }).extraMounts,
    others: members.nodes.filter((other) => other !== node),
  };
  const claims = await claimsOnNode(api, leaving, work);
  return claims.map(
    ({ namespace, name }) => `PersistentVolumeClaim ${namespace}/${name}, whose data is on ${node.name}`,
  );
}

/** A new mount hides a volume's files, and a former one takes them with it. Either way its pod finds them gone. */
async function underMovedMounts(
  work: Work,
  { api }: LiveCluster,
  { node, from, to }: Change & { readonly node: NodeHandle },
): Promise<string[]> {
  const mounts = movedMounts({ name: node.name, role: node.role as NodeRole }, from.config, to.config);
  if (mounts.length === 0) return [];
  const [claims, volumes] = await Promise.all([
    listObjects(api, { resource: "persistentvolumeclaims" }, work),
    listObjects(api, { resource: "persistentvolumes" }, work),
  ]);
  const losses: string[] = [];
  for (const { metadata, spec } of claims) {
    const volume = volumes.find((each) => each.metadata.name === spec.volumeName)?.spec;
    const path = (volume?.hostPath ?? volume?.local)?.path;
    for (const { containerPath } of mounts) {
      const shared = path === undefined ? undefined : innerOf(path, containerPath);
      if (shared !== undefined && (await hasFiles(work, node, shared)))
        losses.push(
          `PersistentVolumeClaim ${metadata.namespace}/${metadata.name}, whose data lies in ${containerPath} of ${node.name}`,
        );
    }
  }
  return losses;
}

/** A new container gets none of the files that lie under its mounts, so what was written there is gone for good. */
async function underNewMounts(
  work: Work,
  { api }: LiveCluster,
  { node, from, to }: Change & { readonly node: NodeHandle },
): Promise<string[]> {
  const named = { name: node.name, role: node.role as NodeRole };
  const former = configOfNode(from.config.cluster, named).extraMounts;
  const mounts = movedMounts(named, from.config, to.config).filter(
    ({ containerPath }) => !liesInMount(containerPath, former),
  );
  if (mounts.length === 0) return [];
  const fieldSelector = `spec.nodeName=${await node.kubernetesName(work)}`;
  const pods = await listObjects(api, { resource: "pods", fieldSelector }, work);
  const usersPods = pods.filter(({ metadata }) => metadata.namespace !== "kube-system");
  const except = [
    ...former.map(({ containerPath }) => mountPoint(containerPath)),
    ...runtimePaths(from),
    ...from.addonFiles.map(({ path }) => path),
  ];
  const losses: string[] = [];
  for (const folder of mounts.map(({ containerPath }) => mountPoint(containerPath))) {
    const inUse = await filesOfPods(work, node, { folder, pods: usersPods, former });
    losses.push(...(inUse.length > 0 ? inUse : await writtenFiles(work, node, { folder, except })));
  }
  return losses;
}

async function filesOfPods(
  work: Work,
  node: NodeHandle,
  {
    folder,
    pods,
    former,
  }: { readonly folder: string; readonly pods: readonly Pod[]; readonly former: readonly ExtraMount[] },
): Promise<string[]> {
  const losses: string[] = [];
  for (const pod of pods) {
    const { namespace, name } = pod.metadata;
    for (const path of writtenPaths(pod).flatMap((path) => innerOf(path, folder) ?? []))
      if (!liesInMount(path, former) && (await hasFiles(work, node, path)))
        losses.push(`the files in ${path} of ${node.name}, which pod ${namespace}/${name} uses`);
  }
  return losses;
}

/** What the node has at a path and its image does not, whoever wrote it: a pod that has gone, or a user by hand. */
async function writtenFiles(
  work: Work,
  node: NodeHandle,
  { folder, except }: { readonly folder: string; readonly except: readonly string[] },
): Promise<string[]> {
  if (UNHARMED_BY_MOUNTS.test(folder)) return [];
  const args = [creationTime(node.container), folder, ...except];
  const file = await node.run({ argv: ["bash", "-c", findWritten, "find-written", ...args] }, work);
  if (file === "") return [];
  return [
    file === folder
      ? `the file ${file} of ${node.name}`
      : `the files in ${folder} of ${node.name}, such as ${file}`,
  ];
}

/** The node's folders that a pod can write to. */
function writtenPaths({ spec }: Pod): string[] {
  const mounts = [...spec.containers, ...(spec.initContainers ?? [])].flatMap(
    (each) => each.volumeMounts ?? [],
  );
  return (spec.volumes ?? []).flatMap(({ name, hostPath }) =>
    hostPath && mounts.some((mount) => mount.name === name && !mount.readOnly) ? hostPath.path : [],
  );
}

/** An addon with `losses` names the data in its volumes itself. */
async function inSharedVolumes(
  context: Context,
  { members }: LiveCluster,
  { from, to }: Change,
): Promise<string[]> {
  const silent = context.scope.addons.filter((addon) => addon.losses === undefined);
  const staying = sharedVolumes(to).map(({ target }) => target);
  const losses: string[] = [];
  for (const path of nodeSettings(silent, from.config).sharedVolumes)
    if (!staying.includes(path) && (await hasFiles(context, members.controlPlane, path)))
      losses.push(`the files in ${path}`);
  return losses;
}

async function hasFiles(work: Work, node: Node, path: string): Promise<boolean> {
  const { stdout } = await node.exec(
    { argv: ["find", "-H", path, "!", "-type", "d", "-print", "-quit"] },
    work,
  );
  return stdout !== "";
}
