import { KindredError } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { formatSeconds, withDeadline } from "../../base/steps/wait.ts";
import { quote, suggest } from "../../base/wording.ts";
import type { Checkpoint, RewindOptions } from "../../contract/checkpoints.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Scope } from "../../contract/scope.ts";
import type { Call } from "../../lifecycle/frame/call.ts";
import { runOperation } from "../../lifecycle/frame/run.ts";
import {
  checkName,
  type Manifest,
  readManifests,
  readObjects,
  summarize,
  unreadable,
} from "../../parts/checkpoint-store/store.ts";
import { findMembers, type Members } from "../../parts/cluster/members.ts";
import { requireRunning } from "../../parts/cluster/requirements.ts";
import { connectEtcd, type Entry, type Etcd } from "../../parts/etcd/client.ts";
import { isIn, placeOf } from "../../parts/etcd/objects.ts";
import { rewindBalancers } from "./balancers.ts";
import { awaitEndpoints } from "./endpoints.ts";
import { rewindInRounds } from "./rounds.ts";
import { type ApiServer, connectApiServers } from "./watch-caches.ts";
import { describeKeys } from "./wording.ts";
import { NODES_AT_ONCE, Workloads } from "./workloads.ts";

const DEFAULT_TIMEOUT_MS = 120_000;

interface Rewind {
  readonly members: Members;
  readonly manifest: Manifest;
  readonly options: RewindOptions;
  readonly entries: StepResult<Entry[]>;
  readonly etcd: StepResult<Etcd>;
  readonly apiServers: StepResult<ApiServer[]>;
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
  const chosen = new StepResult<Manifest>();
  const [etcd, apiServers] = [new StepResult<Etcd>(), new StepResult<ApiServer[]>()];
  try {
    await runOperation({ command: "rewind cluster", scope, cluster, options }, async (call) => {
      const members = await findMembers(call.provider, cluster.name, call);
      requireRunning(cluster.name, members.containers);
      const manifest = (chosen.value = await chooseCheckpoint(call, members, options.to));
      await requireSameNodes(call, members, manifest);

      const entries = new StepResult<Entry[]>();
      const { controlPlane } = members;
      const steps: Step[] = [
        {
          id: "read",
          async run(context) {
            entries.value = await readObjects(controlPlane, manifest.name, context);
            requireNamespaces(options.restart ?? [], entries.value);
          },
        },
        { id: "etcd", run: async (context) => (etcd.value = await connectEtcd(controlPlane, context)) },
        { id: "api", run: async (context) => (apiServers.value = await connectApiServers(members, context)) },
        {
          id: "rewind",
          title: `Rewinding to checkpoint "${manifest.name}"`,
          needs: ["read", "etcd", "api"],
          run: (context) => rewind({ members, manifest, options, entries, etcd, apiServers }, context),
        },
        {
          id: "balancers",
          needs: ["rewind"],
          run: (context) => rewindBalancers(call, manifest.balancers, context),
        },
      ];
      return { steps, mustKeepRunning: () => members.nodes };
    });
  } finally {
    const sessions = [...(etcd.isSet ? [etcd.value] : []), ...(apiServers.isSet ? apiServers.value : [])];
    await Promise.all(sessions.map((session) => session.close()));
  }
  return summarize(chosen.value);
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

function requireNamespaces(names: readonly string[], entries: readonly Entry[]): void {
  const known = entries.filter(({ key }) => isIn("namespaces", key)).map(({ key }) => placeOf(key).name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const message = `the checkpoint has no namespace ${quote(unknown)} to restart: ${suggest(unknown, known)}`;
  throw new KindredError("INVALID_ARGUMENT", message);
}

async function rewind(
  { members, manifest, options, entries, etcd, apiServers }: Rewind,
  context: StepContext,
): Promise<void> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, restart = [] } = options;
  const nodes = new Map(
    members.nodes.map((node) => [
      manifest.nodes.find(({ name }) => name === node.name)?.nodeName ?? node.name,
      node,
    ]),
  );
  const rewinding = {
    etcd: etcd.value,
    apiServers: apiServers.value,
    saved: new Map(entries.value.map((entry) => [entry.key, entry])),
    workloads: new Workloads({ etcd: etcd.value, manifest, nodes, restart }, entries.value),
  };
  let awaited: string | undefined;
  const progress = (status: string): void => {
    if (status !== awaited) context.progress(status);
    awaited = status;
  };
  const debug = (message: string): void => context.emit({ type: "debug", level: 1, message });
  const restless = await withDeadline((signal) => rewindInRounds(rewinding, { signal, progress, debug }), {
    signal: context.signal,
    timeoutMs,
    expired: () =>
      new KindredError(
        "NOT_READY",
        `timed out after ${formatSeconds(timeoutMs)} waiting for ${awaited ?? "etcd"}`,
        {
          remedy:
            "Look for the cause with `kubectl get events -A`, or allow longer with --timeout. Then rewind again.",
        },
      ),
  });
  // The slices of a Service whose objects will not stay may never be right.
  if (restless.length === 0) return awaitEndpoints(etcd.value, rewinding.saved, context);
  context.emit({
    type: "warning",
    message: `Controllers keep changing these, so they differ from the checkpoint: ${describeKeys(restless)}.`,
    remedy: "Take the checkpoint when the cluster is at rest, and suspend its CronJobs.",
  });
}
