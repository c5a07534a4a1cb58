import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess, ClusterRecord } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { apiEndpoint } from "../../kernel/cluster/credentials.ts";
import { findMembers, requireRecord, requireRunning } from "../../kernel/cluster/members.ts";
import type { SavedState, Scope } from "../../kernel/context/context.ts";
import { ensureImage } from "../../kernel/images/pull.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { discardMemoryFiles, etcdDataFolder, saveMemoryFiles } from "../../kernel/node/memory-files.ts";
import { whilePaused } from "../../kernel/node/pause.ts";
import { liesInMount } from "../../kernel/node/user-mounts.ts";
import { runOperation } from "../../kernel/run/operation.ts";
import { sharedVolumes } from "../../plan/mounts.ts";
import { configOfNode, ownSettings } from "../../plan/nodes.ts";
import { writeArchive } from "./store/archives.ts";
import type { SavedNode } from "./store/manifest.ts";
import { type Baseline, packChanges, readBaseline } from "./store/node-files.ts";
import { checkNewSnapshotName, saveSnapshot, summarize } from "./store/store.ts";
import type { Snapshot } from "./types.ts";

/** All archives go to one disk, so more at once would be no quicker. */
const ARCHIVES_AT_ONCE = 4;

export function takeSnapshot(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & { readonly name: string },
): Promise<Snapshot> {
  return runOperation({ command: "create snapshot", scope, cluster, options }, async (run) => {
    const { provider, signal } = run;
    checkNewSnapshotName(scope.env, options.name);
    const members = await findMembers(provider, cluster.name, run);
    const { nodes } = members;
    const record = await requireRecord(cluster.name, members, {
      signal,
      purpose: "rebuild it from a snapshot",
    });
    requireRunning(cluster.name, nodes);
    for (const node of members.controlPlanes) await requireOwnEtcd(node, record, run);

    const network = await provider.networks.inspect(members.controlPlane.network.name, run);
    const subnets = network?.subnets.map(({ cidr }) => cidr) ?? [];
    const apiPort = apiEndpoint(members)?.port;
    const ofFeatures = Object.assign({}, ...(await run.hooks((hooks) => hooks.save?.(run)))) as SavedState;

    const images = new Set(nodes.map((node) => imageOf(node, record)));
    for (const image of images) await ensureImage(run, image);
    const baselines = new Map<string, Baseline>();
    await run.step("Listing the image's files", async (run) => {
      for (const image of images) baselines.set(image, await readBaseline(run, image));
    });

    // The first control plane's archive has the one copy. A restore runs no pod until that node is filled.
    const sharedIn = (node: NodeHandle): string[] =>
      node === members.controlPlane ? sharedVolumes(record).map(({ target }) => target) : [];

    const snapshot = await run.step("Pausing the cluster and copying its nodes", (run) =>
      saveSnapshot(scope.env, options.name, async (directory) => {
        const save = (node: NodeHandle, options: Cancel): Promise<SavedNode> =>
          saveNode(
            node,
            { directory, baseline: baselines.get(imageOf(node, record)) as Baseline, mounts: sharedIn(node) },
            options,
          );
        const createdAt = new Date().toISOString();
        const saved = await whilePaused(nodes, () => run.map(nodes, save, { limit: ARCHIVES_AT_ONCE }));
        return { createdAt, provider: provider.name, subnets, record, nodes: saved, apiPort, ...ofFeatures };
      }),
    );
    return summarize(snapshot);
  });
}

/** A snapshot leaves out the user's mounts, and must not leave out the cluster's objects. */
async function requireOwnEtcd(node: NodeHandle, { config }: ClusterRecord, options: Cancel): Promise<void> {
  const { extraMounts } = configOfNode(config.cluster, { name: node.name, role: "control-plane" });
  const folder = extraMounts.length > 0 ? await etcdDataFolder(node, options) : undefined;
  if (folder === undefined || !liesInMount(folder, extraMounts)) return;
  throw new KindredError(
    "SNAPSHOT_FAILED",
    `node "${node.name}" keeps etcd's data in ${folder}, which is mounted from the host, so a snapshot would hold no objects`,
    {
      remedy: "Create the cluster without that mount. To have etcd in memory, set its dataDir to /tmp/etcd.",
    },
  );
}

/** The image that a restore will make the node from. */
function imageOf({ name, role, container }: NodeHandle, { config }: ClusterRecord): string {
  return configOfNode(config.cluster, { name, role: role as NodeRole, ...ownSettings(container.labels) })
    .image;
}

async function saveNode(
  node: NodeHandle,
  {
    directory,
    baseline,
    mounts,
  }: { readonly directory: string; readonly baseline: Baseline; readonly mounts: readonly string[] },
  options: Cancel,
): Promise<SavedNode> {
  let removed: string[] = [];
  await saveMemoryFiles(node, options);
  const digest = await writeArchive(
    { directory, node: node.name },
    async (output, signal) => {
      removed = await packChanges(node, { image: baseline.listing, output, mounts }, { signal });
    },
    options,
  ).finally(() => discardMemoryFiles(node, {}));
  return {
    name: node.name,
    role: node.role as NodeRole,
    ipv4: node.network.ipv4,
    ipv6: node.network.ipv6,
    ...ownSettings(node.container.labels),
    imageLayers: baseline.layers,
    removed,
    ...digest,
  };
}
