import { race } from "../../../base/concurrency.ts";
import { KindredError } from "../../../base/errors.ts";
import { formatSeconds, sleep } from "../../../base/wait.ts";
import { quote } from "../../../base/wording.ts";
import { NODES_AT_ONCE, type Work } from "../../../base/work.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import { contextName } from "../../../contract/names.ts";
import { findMembers, type Members, membersOf, requireRunning } from "../../../kernel/cluster/members.ts";
import { readRecord } from "../../../kernel/cluster/record.ts";
import type { Context, Run, Scope } from "../../../kernel/context/context.ts";
import { readCurrentContext } from "../../../kernel/kubeconfig/files.ts";
import { ExecMultiplexer } from "../../../kernel/node/exec-multiplexer.ts";
import { nodeHandle } from "../../../kernel/node/handle.ts";
import { corefileEdits } from "../../../kernel/provision/corefile.ts";
import { runOperation } from "../../../kernel/run/operation.ts";
import { connectEtcd, type Entry } from "../etcd/client.ts";
import { isIn, isProtobuf, REGISTRY, withEditedText } from "../etcd/objects.ts";
import { requireNamespaces } from "../keys.ts";
import { awaitKubeProxy } from "../store/node-steps.ts";
import { whileSharedLocked } from "../store/shared.ts";
import * as store from "../store/store.ts";
import { requireVolumesInPlace } from "../store/volumes.ts";
import type { Checkpoint, RewindOptions } from "../types.ts";
import { awaitEndpoints } from "./endpoints.ts";
import { rewindInRounds } from "./rounds.ts";
import { type ApiServer, connectApiServers, type Connection } from "./watch-caches.ts";
import { Workloads } from "./workloads.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
/** Each key takes a transaction of its own, so a large rewind gets this much longer for each. */
const MS_PER_KEY = 20;
const COREDNS = `${REGISTRY}configmaps/kube-system/coredns`;
const LIMIT = { limit: NODES_AT_ONCE };

export async function rewindCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: RewindOptions,
): Promise<Checkpoint> {
  const { to, timeoutMs, restart = [] } = options;
  if (to !== undefined) store.checkName(to);
  if (timeoutMs !== undefined && !(timeoutMs > 0))
    throw new KindredError("INVALID_ARGUMENT", `timeoutMs must be more than 0, not ${timeoutMs}`);
  if (options.onlyIfCurrent) await requireCurrent(cluster.name, scope);

  return runOperation({ command: "rewind cluster", scope, cluster, options }, async (run) => {
    // Each connection is an exec whose end takes a moment, so they are closed together.
    const connections: Connection[] = [];
    run.defer(() => Promise.all(connections.map((each) => each.close())));
    const members = await runningMembers(run, connections);
    const { controlPlane } = members;
    const manifest = await chooseCheckpoint(run, members, to);
    await run.all(
      (run) => requireSameNodes(run, members, manifest),
      (run) => requireSameGeneration(run, members, manifest),
    );
    run.watch(members.nodes);

    const [entries, editCorefile, nodes, etcd, apiServers] = await run.all(
      (run) => store.readObjects(controlPlane, manifest.name, run),
      (run) => corefileEdits(run, { controlPlane, isNew: false }),
      (run) => run.map(members.nodes, (node, run) => requireVolumesInPlace(run, node, manifest), LIMIT),
      async (run) => {
        const etcd = await connectEtcd(controlPlane, run);
        connections.push(etcd);
        return etcd;
      },
      async (run) => {
        // A feature may have to bring an API server back first.
        await run.hooks((hooks) => hooks.rewinding?.(run, members));
        return connectApiServers(run, members, connections);
      },
    );
    requireNamespaces(restart, entries);
    const saved = new Map(entries.map((entry) => [entry.key, withEditedCorefile(entry, editCorefile)]));
    const api = apiServers[0] as ApiServer;
    const workloads = new Workloads({
      etcd,
      api,
      saved,
      nodes,
      controlPlane,
      manifest,
      restart: [...manifest.restart, ...restart],
    });

    await run.step(`Rewinding to checkpoint "${manifest.name}"`, async (run) => {
      await store.markUnfinished(controlPlane, manifest.name, run);
      await inTime(run, timeoutMs, async (run, allowFor) => {
        const changed = await whileSharedLocked(controlPlane, manifest, () =>
          rewindInRounds(run, { etcd, apiServers, saved, workloads }, allowFor),
        );
        await awaitEndpoints(run, etcd, saved);
        const hasMovedTraffic = changed.some(
          (key) => saved.has(key) && (isIn("services", key) || isIn("pods", key)),
        );
        if (hasMovedTraffic || workloads.hasTouchedPods) await run.map(members.nodes, awaitKubeProxy, LIMIT);
        await run.hooks((hooks) => hooks.rewound?.(run, manifest.balancers));
      });
      await store.markFinished(controlPlane, run);
    });
    return store.summarize(manifest);
  });
}

/** A rewind destroys work, and tests that take their cluster from kubectl would not even get a clean one. */
async function requireCurrent(cluster: string, { env }: Scope): Promise<void> {
  const current = await readCurrentContext({ env });
  if (!current || [current.name, current.cluster].includes(contextName(cluster))) return;
  const theirs = /^kind-(.+)/.exec(current.cluster ?? current.name)?.[1];
  throw new KindredError(
    "CLUSTER_AMBIGUOUS",
    `kubectl's current context is ${quote(current.name)}, and not that of cluster "${cluster}"`,
    { remedy: `Say which cluster to rewind, with ${theirs ? `--name ${theirs} or ` : ""}--name ${cluster}.` },
  );
}

/** A rewind runs a dozen short commands in a node, and an exec for each would be most of its time. */
async function runningMembers(run: Run, connections: Connection[]): Promise<Members> {
  const { containers } = await findMembers(run.provider, run.cluster.name, run);
  requireRunning(run.cluster.name, containers);
  const handles = containers.map(({ container }) => {
    const multiplexer = new ExecMultiplexer({ startWaitMs: 700 });
    connections.push(multiplexer);
    return nodeHandle(run.provider, container, { multiplexer });
  });
  return membersOf(run.cluster.name, handles);
}

async function chooseCheckpoint(
  context: Context,
  members: Members,
  name: string | undefined,
): Promise<store.Manifest> {
  const all = await store.readManifests(members.controlPlane, context);
  const chosen = name === undefined ? all.at(-1) : all.find((each) => each.name === name);
  if (chosen && "problem" in chosen) throw store.unreadable(chosen);
  if (chosen) return chosen;
  const what = name === undefined ? "checkpoints" : `checkpoint "${name}"`;
  throw new KindredError("CHECKPOINT_NOT_FOUND", `cluster "${context.cluster.name}" has no ${what}`, {
    remedy:
      all.length > 0
        ? `Its checkpoints are: ${all.map((each) => each.name).join(", ")}.`
        : "Take one with `kindred create checkpoint NAME`.",
  });
}

async function requireSameGeneration(
  context: Context,
  { controlPlane }: Members,
  manifest: store.Manifest,
): Promise<void> {
  if (!store.isOutdated(manifest, await readRecord(controlPlane, context))) return;
  const { name } = manifest;
  throw new KindredError(
    "CHECKPOINT_OUTDATED",
    `the cluster was updated or upgraded after checkpoint "${name}", whose objects no longer fit its nodes`,
    { remedy: `Take a new checkpoint, and delete this one with \`kindred delete checkpoint ${name}\`.` },
  );
}

/** A node that was removed and added again has its old name, and none of the checkpoint's files. */
async function requireSameNodes(
  work: Work,
  { nodes, controlPlane }: Members,
  manifest: store.Manifest,
): Promise<void> {
  const others = nodes.filter((node) => node !== controlPlane);
  const held = await work.map(others, store.readManifests, LIMIT);
  const isOriginal = (index: number): boolean | undefined =>
    held[index]?.some((each) => "revision" in each && each.revision === manifest.revision);
  const wasThere = (name: string): boolean => manifest.nodes.some((node) => node.name === name);
  const changes = [
    ...others
      .filter((_, index) => !isOriginal(index))
      .map(({ name }) => `node "${name}" was ${wasThere(name) ? "replaced" : "added"}`),
    ...manifest.nodes
      .filter(({ name }) => !nodes.some((node) => node.name === name))
      .map(({ name }) => `node "${name}" was removed`),
  ];
  if (changes.length === 0) return;
  throw new KindredError("NODES_CHANGED", `since checkpoint "${manifest.name}", ${changes.join(" and ")}`, {
    remedy: "A rewind keeps the nodes as they are. Delete any that were added, or take a new checkpoint.",
  });
}

/** Features keep their present lines in CoreDNS's config. No key is at revision 0, so an edited entry is compared. */
function withEditedCorefile(entry: Entry, edit: ((corefile: string) => string) | undefined): Entry {
  if (!edit || entry.key !== COREDNS || !isProtobuf(entry.value)) return entry;
  const value = withEditedText(entry.value, "Corefile", edit);
  return value.equals(entry.value) ? entry : { ...entry, value, revision: 0 };
}

/** When time is up, the error names what the task last reported that it was waiting for. */
async function inTime(
  run: Run,
  timeoutMs: number | undefined,
  task: (run: Run, allowFor: (keys: number) => void) => Promise<void>,
): Promise<void> {
  let awaited = "etcd";
  let mostKeys = 0;
  const allowFor = (keys: number): void => void (mostKeys = Math.max(mostKeys, keys));
  const reporting = run.reportingTo((status) => {
    if (status !== awaited) run.progress((awaited = status));
  });
  const expire = async (signal: AbortSignal): Promise<never> => {
    const baseMs = timeoutMs ?? DEFAULT_TIMEOUT_MS;
    await sleep(baseMs, { signal });
    const extraMs = timeoutMs === undefined ? mostKeys * MS_PER_KEY : 0;
    await sleep(extraMs, { signal });
    const message = `timed out after ${formatSeconds(baseMs + extraMs)} waiting for ${awaited}`;
    const remedy =
      "Look for the cause with `kubectl get events -A`, or allow longer with --timeout. Then rewind again.";
    throw new KindredError("NOT_READY", message, { remedy });
  };
  await race([(signal) => task(reporting.until(signal), allowFor), expire], run);
}
