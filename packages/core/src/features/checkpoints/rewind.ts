import { KindredError } from "../../base/errors.ts";
import { mapConcurrently, race } from "../../base/concurrency.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { formatSeconds, sleep } from "../../base/wait.ts";
import { quote } from "../../base/wording.ts";
import type { Checkpoint, RewindOptions } from "../../contract/checkpoints.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { contextName } from "../../contract/names.ts";
import type { Scope } from "../../kernel/context/context.ts";
import type { Call } from "../../kernel/run/call.ts";
import { runPlan } from "../../kernel/run/plan.ts";
import { awaitKubeProxy } from "./store/node-state.ts";
import {
  checkName,
  type Manifest,
  markFinished,
  markUnfinished,
  readManifests,
  readObjects,
  type SavedNode,
  summarize,
  unreadable,
} from "./store/store.ts";
import { requireVolumesInPlace } from "./store/volumes.ts";
import { findMembers, type Members, membersOf } from "../../kernel/cluster/members.ts";
import { requireRunning } from "../../kernel/cluster/requirements.ts";
import { connectEtcd, type Entry, type Etcd } from "./etcd/client.ts";
import { isIn, isProtobuf, REGISTRY, withEditedText } from "./etcd/objects.ts";
import { readCurrentContext } from "../../kernel/kubeconfig/current.ts";
import type { Session } from "../../kernel/kubernetes/session.ts";
import { ExecMultiplexer } from "../../kernel/node/exec-multiplexer.ts";
import { nodeHandle } from "../../kernel/node/handle.ts";
import { readHostAddress } from "../host-name/nodes.ts";
import { withHostAddress } from "../../plan/corefile.ts";
import { rewindBalancers, startCloudProvider } from "./balancers.ts";
import { awaitEndpoints } from "./endpoints.ts";
import { requireNamespaces } from "./restart.ts";
import { rewindInRounds } from "./rounds.ts";
import { connectApiServers } from "./watch-caches.ts";
import { describeKeys } from "./wording.ts";
import { type Machine, NODES_AT_ONCE, Workloads } from "./workloads.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
/** Each key takes a transaction of its own, so a large rewind gets this much longer for each. */
const MS_PER_KEY = 20;
const COREDNS = `${REGISTRY}configmaps/kube-system/coredns`;

interface Rewind {
  readonly call: Call;
  readonly members: Members;
  readonly manifest: Manifest;
  readonly options: RewindOptions;
  readonly entries: StepResult<Entry[]>;
  readonly machines: StepResult<Machine[]>;
  readonly etcd: StepResult<Etcd>;
  readonly apiServers: StepResult<Session[]>;
}

export async function rewindCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: RewindOptions,
): Promise<Checkpoint> {
  if (options.to !== undefined) checkName(options.to);
  if (!((options.timeoutMs ?? 1) > 0))
    throw new KindredError(
      "INVALID_ARGUMENT",
      `timeoutMs must be more than 0, not ${String(options.timeoutMs)}`,
    );
  if (options.onlyIfCurrent) await requireCurrent(cluster.name, scope);
  const chosen = new StepResult<Manifest>();
  const [etcd, apiServers] = [new StepResult<Etcd>(), new StepResult<Session[]>()];
  const multiplexers: ExecMultiplexer[] = [];
  try {
    await runPlan({ command: "rewind cluster", scope, cluster, options }, async (call) => {
      const { containers } = await findMembers(call.provider, cluster.name, call);
      requireRunning(cluster.name, containers);
      // A rewind runs a dozen short commands in a node, and an exec for each would be most of its time.
      const handles = containers.map(({ container }) => {
        const multiplexer = new ExecMultiplexer({ patienceMs: 700 });
        multiplexers.push(multiplexer);
        return nodeHandle(call.provider, container, { multiplexer });
      });
      const members = membersOf(cluster.name, handles);
      const manifest = (chosen.value = await chooseCheckpoint(call, members, options.to));
      await requireSameNodes(call, members, manifest);
      const [entries, machines] = [new StepResult<Entry[]>(), new StepResult<Machine[]>()];
      const steps = rewindSteps({ call, members, manifest, options, entries, machines, etcd, apiServers });
      return { steps, mustKeepRunning: () => members.nodes };
    });
  } finally {
    const sessions = [...(etcd.isSet ? [etcd.value] : []), ...(apiServers.isSet ? apiServers.value : [])];
    await Promise.all([...sessions, ...multiplexers].map((each) => each.close()));
  }
  return summarize(chosen.value);
}

function rewindSteps(rewinding: Rewind): Step[] {
  const { call, members, manifest, options, entries, machines, etcd, apiServers } = rewinding;
  const { controlPlane } = members;
  return [
    {
      id: "read",
      async run(context) {
        const [saved, hostAddress] = await Promise.all([
          readObjects(controlPlane, manifest.name, context),
          readHostAddress(controlPlane, context),
        ]);
        requireNamespaces(options.restart ?? [], saved);
        entries.value = saved.map((entry) => (hostAddress ? withPresentHost(entry, hostAddress) : entry));
      },
    },
    {
      id: "volumes",
      run: async (context) => (machines.value = await findMachines(members, manifest, context)),
    },
    { id: "etcd", run: async (context) => (etcd.value = await connectEtcd(controlPlane, context)) },
    { id: "api", run: async (context) => (apiServers.value = await connectApiServers(members, context)) },
    {
      id: "cloud-provider",
      needs: ["read", "volumes"],
      skip: manifest.balancers.length === 0,
      run: (context) => startCloudProvider({ ...call, ...context }, controlPlane),
    },
    {
      id: "rewind",
      title: `Rewinding to checkpoint "${manifest.name}"`,
      needs: ["read", "volumes", "etcd", "api", "cloud-provider"],
      async run(context) {
        await markUnfinished(controlPlane, manifest.name, context);
        await rewindInTime(rewinding, context);
        await markFinished(controlPlane, context);
      },
    },
  ];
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

/** The host may have moved since the checkpoint. No key is at revision 0, so an edited entry is compared. */
function withPresentHost(entry: Entry, address: string): Entry {
  if (entry.key !== COREDNS || !isProtobuf(entry.value)) return entry;
  const value = withEditedText(entry.value, "Corefile", (text) => withHostAddress(text, address));
  return value.equals(entry.value) ? entry : { ...entry, value, revision: 0 };
}

function findMachines({ nodes }: Members, manifest: Manifest, context: StepContext): Promise<Machine[]> {
  return mapConcurrently(
    nodes,
    async (node, signal) => {
      const saved = manifest.nodes.find(({ name }) => name === node.name) as SavedNode;
      const holdings = await requireVolumesInPlace(
        node,
        { checkpoint: manifest.name, saved },
        { ...context, signal },
      );
      return { node, saved, holdings };
    },
    { signal: context.signal, limit: NODES_AT_ONCE },
  );
}

async function chooseCheckpoint(call: Call, members: Members, name: string | undefined): Promise<Manifest> {
  const all = await readManifests(members.controlPlane, call);
  const chosen = name === undefined ? all.at(-1) : all.find((each) => each.name === name);
  if (chosen && "problem" in chosen) throw unreadable(chosen);
  if (chosen) return chosen;
  const what = name === undefined ? "checkpoints" : `checkpoint "${name}"`;
  throw new KindredError("CHECKPOINT_NOT_FOUND", `cluster "${call.cluster.name}" has no ${what}`, {
    remedy:
      all.length > 0
        ? `Its checkpoints are: ${all.map((each) => each.name).join(", ")}.`
        : "Take one with `kindred create checkpoint NAME`.",
  });
}

/** A node that was removed and added again has its old name, and none of the checkpoint's files. */
async function requireSameNodes(
  call: Call,
  { nodes, controlPlane }: Members,
  manifest: Manifest,
): Promise<void> {
  const isOriginal = await mapConcurrently(
    nodes,
    async (node, signal) =>
      node === controlPlane ||
      (await readManifests(node, { signal })).some(
        (each) => "revision" in each && each.revision === manifest.revision,
      ),
    { signal: call.signal, limit: NODES_AT_ONCE },
  );
  const wasThere = (name: string): boolean => manifest.nodes.some((node) => node.name === name);
  const changes = [
    ...nodes
      .filter((_, index) => !isOriginal[index])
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

async function rewindInTime(rewinding: Rewind, context: StepContext): Promise<void> {
  const { timeoutMs } = rewinding.options;
  let awaited: string | undefined;
  let mostKeys = 0;
  const progress = (status: string): void => {
    if (status !== awaited) context.progress(status);
    awaited = status;
  };
  const debug = (message: string): void => context.emit({ type: "debug", level: 1, message });
  const onWork = (keys: number): void => void (mostKeys = Math.max(mostKeys, keys));
  const expire = async (signal: AbortSignal): Promise<never> => {
    const baseMs = timeoutMs ?? DEFAULT_TIMEOUT_MS;
    await sleep(baseMs, { signal });
    const extraMs = timeoutMs === undefined ? mostKeys * MS_PER_KEY : 0;
    await sleep(extraMs, { signal });
    const message = `timed out after ${formatSeconds(baseMs + extraMs)} waiting for ${awaited ?? "etcd"}`;
    throw new KindredError("NOT_READY", message, {
      remedy:
        "Look for the cause with `kubectl get events -A`, or allow longer with --timeout. Then rewind again.",
    });
  };
  await race([(signal) => rewind(rewinding, { signal, progress, debug, onWork }), expire], context);
}

async function rewind(rewinding: Rewind, waiting: Parameters<typeof rewindInRounds>[1]): Promise<void> {
  const { call, members, manifest, options } = rewinding;
  const [etcd, apiServers] = [rewinding.etcd.value, rewinding.apiServers.value];
  const saved = new Map(rewinding.entries.value.map((entry) => [entry.key, entry]));
  const restart = [...manifest.restart, ...(options.restart ?? [])];
  const api = apiServers[0] as Session;
  const workloads = new Workloads({ etcd, api, saved, machines: rewinding.machines.value, restart });
  const { changed, restless } = await rewindInRounds({ etcd, apiServers, saved, workloads }, waiting);
  if (restless.length > 0) {
    throw new KindredError(
      "REWIND_INCOMPLETE",
      `these keep changing, and so differ from the checkpoint: ${describeKeys(restless)}`,
      {
        remedy:
          "Stop whatever writes them and rewind again, or take a checkpoint when the cluster is at rest.",
      },
    );
  }
  await awaitEndpoints(etcd, saved, waiting);
  const wasServiceChanged = changed.some(
    (key) => saved.has(key) && (isIn("services", key) || isIn("pods", key)),
  );
  if (wasServiceChanged || workloads.hasTouchedPods) {
    const limits = { signal: waiting.signal, limit: NODES_AT_ONCE };
    await mapConcurrently(members.nodes, (node, signal) => awaitKubeProxy(node, { signal }), limits);
  }
  await rewindBalancers(call, manifest.balancers, waiting);
}
