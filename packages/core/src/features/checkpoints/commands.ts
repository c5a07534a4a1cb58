// Creates, lists and deletes checkpoints.
import { KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import { NODES_AT_ONCE, type Work } from "../../base/work.ts";
import type { ClusterAccess, Node } from "../../contract/cluster.ts";
import { findMembers, type Members, requireRunning } from "../../kernel/cluster/members.ts";
import { readRecord } from "../../kernel/cluster/record.ts";
import type { Run, Scope } from "../../kernel/context/context.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { whilePaused } from "../../kernel/node/pause.ts";
import { runOperation } from "../../kernel/run/operation.ts";
import { sharedVolumes } from "../../plan/mounts.ts";
import { connectEtcd, type Entry, type Etcd } from "./etcd/client.ts";
import { isIn, isProtobuf, placeOf, REGISTRY } from "./etcd/objects.ts";
import { podOf } from "./etcd/pods.ts";
import { expires, isCronJobRun, isLeftAlone, requireNamespaces } from "./keys.ts";
import { waitForRest } from "./rest.ts";
import { restartGently, saveVolumes } from "./store/node-steps.ts";
import { divideVolumes, saveShared } from "./store/shared.ts";
import * as store from "./store/store.ts";
import { describeNode, localVolumes, nodeVolumesOf } from "./store/volumes.ts";
import type { Checkpoint, CheckpointOptions, UnreadableCheckpoint } from "./types.ts";

const DEFAULT_WAIT_MS = 120_000;
/** A rewind decodes the objects of these folders. */
const DECODED = ["pods", "minions", "persistentvolumes", "leases", "services", "endpointslices"];
const LIMIT = { limit: NODES_AT_ONCE };

interface Source {
  readonly members: Members;
  readonly etcd: Etcd;
}

export async function createCheckpoint(
  cluster: ClusterAccess,
  scope: Scope,
  options: CheckpointOptions & { readonly name: string },
): Promise<Checkpoint> {
  const { name, waitMs = DEFAULT_WAIT_MS, restart = [], ready = false } = options;
  store.checkName(name);
  if (!(waitMs >= 0)) throw new KindredError("INVALID_ARGUMENT", `waitMs must be 0 or more, not ${waitMs}`);
  return runOperation({ command: "create checkpoint", scope, cluster, options }, async (run) => {
    const members = await findMembers(run.provider, cluster.name, run);
    requireRunning(cluster.name, members.containers);
    if (await exists(run, members.controlPlane, name)) {
      const message = `cluster "${cluster.name}" already has a checkpoint "${name}"`;
      const remedy = `Choose another name, or delete it with \`kindred delete checkpoint ${name}\`.`;
      throw new KindredError("CHECKPOINT_EXISTS", message, { remedy });
    }
    const etcd = await connectEtcd(members.controlPlane, run);
    run.defer(() => etcd.close());
    const realNodes = new Set(await run.map(members.nodes, (node, run) => node.kubernetesName(run), LIMIT));
    run.watch(members.nodes);

    const rest = { etcd, waitMs, ready, realNodes, stopped: [] };
    if (waitMs > 0)
      await run.step("Waiting for the cluster to come to rest", (run) => waitForRest(run, rest));
    if (restart.length > 0) {
      await run.step("Restarting containers, so that they save their data", async (run) => {
        const stopped = await restartToSaveData(run, { members, etcd }, restart);
        if (stopped.length > 0 && waitMs > 0) await waitForRest(run, { ...rest, stopped });
      });
    }
    return run.step("Saving objects and volumes", (run) => save(run, { members, etcd }, { name, restart }));
  });
}

export async function listCheckpoints(
  cluster: ClusterAccess,
  options: CallOptions,
): Promise<(Checkpoint | UnreadableCheckpoint)[]> {
  const { controlPlane } = await findMembers(await cluster.provider(options), cluster.name, options);
  requireRunning(cluster.name, [controlPlane]);
  const manifests = await store.readManifests(controlPlane, options);
  return manifests.map((each) => ("problem" in each ? each : store.summarize(each)));
}

export async function deleteCheckpoint(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & { readonly name: string },
): Promise<boolean> {
  store.checkName(options.name);
  return runOperation({ command: "delete checkpoint", scope, cluster, options }, async (run) => {
    const { nodes, controlPlane } = await findMembers(run.provider, cluster.name, run);
    requireRunning(cluster.name, nodes);
    const existed = await exists(run, controlPlane, options.name);
    // A killed call may have left part of a checkpoint that is not listed.
    await remove(run, nodes, options.name);
    return existed;
  });
}

async function exists(work: Work, controlPlane: NodeHandle, name: string): Promise<boolean> {
  return (await store.readManifests(controlPlane, work)).some((each) => each.name === name);
}

/** The nodes go in order, since the first one's manifest is the one that counts. */
async function remove(work: Work, nodes: readonly Node[], name: string): Promise<void> {
  for (const node of nodes) await store.clearCheckpoint(node, name, work);
}

/** A program such as Redis has its data only in memory until SIGTERM. Resolves with the containers that were ended. */
async function restartToSaveData(
  work: Work,
  { members, etcd }: Source,
  namespaces: readonly string[],
): Promise<string[]> {
  const { keys } = await etcd.list(REGISTRY, work);
  requireNamespaces(namespaces, keys);
  const all = new Set(keys.map(({ key }) => key));
  const chosen = [...all].filter(
    (key) => namespaces.some((namespace) => isIn(`pods/${namespace}`, key)) && !isCronJobRun(key, all),
  );
  const uids: string[] = [];
  for await (const { key, value } of etcd.read(chosen, work)) {
    const { uid, claims, isPending, hasEnded, runsToAnEnd } = podOf(value);
    if (claims.length === 0 || isPending || hasEnded) continue;
    if (runsToAnEnd) {
      const message = `pod ${placeOf(key).name} would not start again after saving its data`;
      const remedy =
        "Give it the restartPolicy Always, or let it finish, or leave its namespace out of --restart.";
      throw new KindredError("INVALID_ARGUMENT", message, { remedy });
    }
    uids.push(uid);
  }
  if (uids.length === 0) return [];
  const stopped = await work.map(members.nodes, (node, work) => restartGently(node, uids, work));
  return stopped.flat().map(({ id }) => id);
}

async function save(
  run: Run,
  { members: { nodes, controlPlane }, etcd }: Source,
  { name, restart }: { readonly name: string; readonly restart: readonly string[] },
): Promise<Checkpoint> {
  run.onUndo((run) => remove(run, nodes, name));
  await run.map(nodes, (node, run) => store.clearCheckpoint(node, name, run), LIMIT);

  const createdAt = new Date().toISOString();
  const [{ revision, entries }, record] = await run.all(
    (run) => readRegistry(run, etcd),
    (run) => readRecord(controlPlane, run),
  );
  const roots = sharedVolumes(record ?? {}).map(({ target }) => target);
  const { own: volumes, shared } = divideVolumes(localVolumes(entries), roots);
  const described = await run.map(
    nodes,
    async (node, run) => ({ node, saved: await describeNode(run, node, volumes) }),
    LIMIT,
  );
  const copyVolumes = async (): Promise<void> => {
    await run.map(
      described,
      ({ node, saved }, run) => saveVolumes(node, nodeVolumesOf(name, saved), run),
      LIMIT,
    );
    await saveShared(controlPlane, { name, shared }, run);
  };
  // Pods are paused, so that a database's files are all of one instant.
  await ([...described.map(({ saved }) => saved), ...shared].some(({ volumes }) => volumes.length > 0)
    ? whilePaused(nodes, copyVolumes)
    : copyVolumes());
  await store.writeObjects(controlPlane, { name, entries }, run);

  const manifest = {
    name,
    createdAt,
    revision,
    objects: entries.filter(({ value }) => value.length > 0).length,
    nodes: described.map(({ saved }) => saved),
    ...(shared.length > 0 && { shared }),
    balancers: (await run.hooks((hooks) => hooks.checkpointing?.(run))).flat(),
    restart: [...restart],
    generation: record?.generation,
  };
  const others = nodes.filter((node) => node !== controlPlane);
  await run.map(others, (node, run) => store.writeManifest(node, manifest, run), LIMIT);
  await store.writeManifest(controlPlane, manifest, run);
  return store.summarize(manifest);
}

/** Reads every key at one revision. Of a key that expires it keeps only the name, to tell it from a new one. */
async function readRegistry({ signal }: Work, etcd: Etcd): Promise<{ revision: number; entries: Entry[] }> {
  const { revision, keys } = await etcd.list(REGISTRY, { signal });
  const ours = keys.filter(({ key }) => !isLeftAlone(key));
  const entries: Entry[] = ours.filter(expires).map((state) => ({ ...state, value: Buffer.alloc(0) }));
  const lasting = ours.filter((state) => !expires(state)).map(({ key }) => key);
  for await (const entry of etcd.read(lasting, { revision, signal })) {
    if (!isProtobuf(entry.value) && DECODED.some((folder) => isIn(folder, entry.key)))
      throw unsupported(`encrypts its ${placeOf(entry.key).resource}, or does not store them as protobuf`);
    entries.push(entry);
  }
  if (lasting.length === 0) throw unsupported(`keeps nothing under ${REGISTRY} in etcd`);
  return { revision, entries };
}

function unsupported(reason: string): KindredError {
  const message = `the API server ${reason}, so the cluster cannot be rewound`;
  const remedy = "Leave that setting of the API server at its default, or use `kindred create snapshot`.";
  return new KindredError("CHECKPOINT_UNSUPPORTED", message, { remedy });
}
