import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step } from "../../base/steps/runner.ts";
import type { ClusterAccess, ClusterRecord } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../contract/names.ts";
import type { Scope } from "../../kernel/context/context.ts";
import { runPlan } from "../../kernel/run/plan.ts";

import { ensureImageStep } from "../../kernel/images/pull.ts";
import { apiEndpoint } from "../../kernel/cluster/credentials.ts";
import { findMembers } from "../../kernel/cluster/members.ts";
import { requireRecord, requireRunning } from "../../kernel/cluster/requirements.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { discardMemoryFiles, etcdDataFolder, saveMemoryFiles } from "../../kernel/node/memory-files.ts";
import { whilePaused } from "../../kernel/node/pause.ts";
import { liesInMount } from "../../kernel/node/user-mounts.ts";
import { configOfNode, ownSettings } from "../../plan/nodes.ts";
import { writeArchive } from "./store/archives.ts";
import type { Listing } from "./store/changes.ts";
import type { Manifest, SavedNode } from "./store/manifest.ts";
import { listImage, packChanges } from "./store/node-files.ts";
import { checkNewSnapshotName, saveSnapshot, type StoredSnapshot, summarize } from "./store/store.ts";
import type { Snapshot } from "./types.ts";

const NODES_AT_ONCE = 4;

interface Baseline {
  readonly listing: Listing;
  readonly layers: string[];
}

export async function takeSnapshot(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & { readonly name: string },
): Promise<Snapshot> {
  const stored = new StepResult<StoredSnapshot>();
  await runPlan({ command: "create snapshot", scope, cluster, options }, async (call) => {
    const { provider } = call;
    checkNewSnapshotName(scope.env, options.name);
    const members = await findMembers(provider, cluster.name, call);
    const { nodes } = members;
    const record = await requireRecord(cluster.name, members, {
      ...call,
      purpose: "rebuild it from a snapshot",
    });
    requireRunning(cluster.name, nodes);
    for (const node of members.controlPlanes) await requireOwnEtcd(node, record, call);
    const network = await provider.networks.inspect(members.controlPlane.network.name, call);
    const subnets = network?.subnets.map(({ cidr }) => cidr) ?? [];
    // The image that a restore will make a node from.
    const imageOf = ({ name, role, container }: NodeHandle): string =>
      configOfNode(record.config.cluster, { name, role: role as NodeRole, ...ownSettings(container.labels) })
        .image;
    const images = [...new Set(nodes.map(imageOf))];
    const labels = { [OWNER_LABEL]: cluster.name, [CALL_LABEL]: call.callId };
    const ports = (await call.run.hooks((hooks) => hooks.save?.(call.run))).flatMap(
      ({ ports = [] }) => ports,
    );
    const apiPort = apiEndpoint(members)?.port;
    const baselines = new Map<string, Baseline>();

    const capture = async (directory: string, { signal }: Cancel): Promise<Manifest> => {
      const save = (node: NodeHandle, signal: AbortSignal): Promise<SavedNode> =>
        saveNode(node, { directory, signal, ...(baselines.get(imageOf(node)) as Baseline) });
      const createdAt = new Date().toISOString();
      const saved = await whilePaused(nodes, () =>
        mapConcurrently(nodes, save, { signal, limit: NODES_AT_ONCE }),
      );
      return { createdAt, provider: provider.name, subnets, record, nodes: saved, apiPort, ports };
    };
    const steps: Step[] = [
      ...images.map((image) => ensureImageStep(provider, image)),
      {
        id: "list-images",
        title: "Listing the image's files",
        run: async (context) => {
          for (const image of images) {
            const layers = [...((await provider.images.inspect(image, context))?.layers ?? [])];
            baselines.set(image, {
              layers,
              listing: await listImage(provider, { image, labels }, context),
            });
          }
        },
      },
      {
        id: "copy-nodes",
        title: "Pausing the cluster and copying its nodes",
        run: async (context) =>
          (stored.value = await saveSnapshot(scope.env, options.name, (directory) =>
            capture(directory, context),
          )),
      },
    ];
    return { steps, oneAtATime: true };
  });
  return summarize(stored.value);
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

async function saveNode(
  node: NodeHandle,
  { directory, listing, layers, signal }: Baseline & Cancel & { readonly directory: string },
): Promise<SavedNode> {
  const { ipv4, ipv6 } = node.network;
  const removed: string[] = [];
  await saveMemoryFiles(node, { signal });
  const digest = await writeArchive(
    { directory, node: node.name },
    async (output, signal) =>
      void removed.push(...(await packChanges(node, { image: listing, output }, { signal }))),
    { signal },
  ).finally(() => discardMemoryFiles(node, {}));
  return {
    name: node.name,
    role: node.role as NodeRole,
    ipv4,
    ipv6,
    ...ownSettings(node.container.labels),
    imageLayers: layers,
    removed,
    ...digest,
  };
}
