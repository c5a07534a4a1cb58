// `update cluster`: plans, refuses what it must, and then carries the plan out. What cannot be undone comes last.
import { isDeepStrictEqual } from "node:util";
import { emitterOf } from "../../base/events.ts";
import type { ClusterAccess, ClusterRecord } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { isApiOnly } from "../../kernel/cluster/api-only.ts";
import { apiEndpoint, clusterKubeconfig, serverUrl } from "../../kernel/cluster/credentials.ts";
import { findMembers, requireRecord, requireRunning } from "../../kernel/cluster/members.ts";
import { addNamedNodes } from "../../kernel/commands/add-node.ts";
import { changeCluster, openForChange } from "../../kernel/commands/change.ts";
import { removeNamedNode } from "../../kernel/commands/remove-node.ts";
import { addonsReady, announceAddons, forEachAddon, requireAddons } from "../../kernel/context/addons.ts";
import {
  type Context,
  contextOf,
  type LiveCluster,
  type Run,
  type Scope,
} from "../../kernel/context/context.ts";
import { refreshKubeconfigs } from "../../kernel/kubeconfig/files.ts";
import { findNode, reportsReady } from "../../kernel/kubernetes/nodes.ts";
import {
  type Condition,
  controllersWork,
  readyTimeout,
  usable,
  waitFor,
  waitUntilReady,
} from "../../kernel/kubernetes/readiness.ts";
import { loadImages } from "../../kernel/provision/node.ts";
import { reconfigureNodes, reconnect } from "../../kernel/reconfigure/cluster.ts";
import { type ChangeMark, readChangeMark } from "../../kernel/reconfigure/mark.ts";
import { runOperation } from "../../kernel/run/operation.ts";
import { addonImages } from "../../plan/addons.ts";
import { installedIn } from "./addon-changes.ts";
import { contentsOfFiles } from "./addon-files.ts";
import { type AddonWork, install, turnOff } from "./addons.ts";
import { refuseLosses } from "./losses.ts";
import { withoutMovedPorts } from "./moved-ports.ts";
import { type PreparedUpdate, prepareUpdate } from "./prepare.ts";
import { readWholeConfig } from "./request.ts";
import type { UpdateOptions, UpdatePlan } from "./types.ts";

const COMMAND = "update cluster";

export async function updateCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: UpdateOptions,
): Promise<UpdatePlan> {
  const { config, force = false } = options;
  const whole =
    config && (await readWholeConfig({ scope, cluster, emit: emitterOf(options) }, { ...options, config }));
  if (options.dryRun) return planOnly(await contextOf(cluster, scope, options), whole, options);

  return runOperation({ command: COMMAND, scope, cluster, options }, async (run) => {
    const { members, record, unfinished } = await openForChange(run, COMMAND);
    const request = {
      members,
      record,
      attempted: attemptsOf(unfinished),
      whole,
      options,
      callId: run.callId,
    };
    const update = await prepareUpdate(run, request);
    const { plan, from, to } = update;
    options.onPlan?.(plan);
    if (plan.changes.length === 0) {
      await waitUntilReady(run, options, readiness(run, update.live, from));
      return plan;
    }
    if (!force) refuseLosses(plan.losses);

    const follow = (run: Run): Promise<void> =>
      followApi(run, update, { ...options, followsKill: unfinished !== undefined });
    run.onUndo(follow);
    await changeCluster(run, { command: COMMAND, from, to }, async (undoable, commit) => {
      const changed = await carryOut(undoable, update, options);
      await follow(run);
      // A removed node cannot come back, but a first drain that fails still undoes the rest.
      for (const { name } of update.removed)
        await removeNamedNode(run, { name, force, drainTimeoutMs: options.drainTimeoutMs, commit });
      await commit();
      const live = update.removed.length > 0 ? await reconnect(run) : changed;
      for (const contribution of update.contributions) await contribution.finish(run, live);
    });
    return plan;
  });
}

/** It takes no lock, and finishes nothing that a killed command has left. */
async function planOnly(
  context: Context,
  whole: Config | undefined,
  options: UpdateOptions,
): Promise<UpdatePlan> {
  const { provider, cluster, signal } = context;
  const members = await findMembers(provider, cluster.name, context);
  requireRunning(cluster.name, members.containers);
  const [stored, mark] = await Promise.all([
    requireRecord(cluster.name, members, { signal, purpose: "update it" }),
    readChangeMark(members.controlPlane, context),
  ]);
  const record = mark?.from ?? stored;
  requireAddons(context.scope.addons, record.config);
  const { plan } = await prepareUpdate(context, {
    members,
    record,
    attempted: attemptsOf(mark),
    whole,
    options,
    callId: "planned",
  });
  options.onPlan?.(plan);
  return plan;
}

function attemptsOf(mark: ChangeMark | undefined): ClusterRecord[] {
  return mark ? [mark.to, ...(mark.earlier ?? [])] : [];
}

async function carryOut(run: Run, update: PreparedUpdate, options: UpdateOptions): Promise<LiveCluster> {
  const { from, to, target, addons, added, removed, contributions } = update;
  const { force = false, bootTimeoutMs } = options;
  const { members } = update.live;
  const wasReady = await areNodesReady(run, update.live);
  const addonFiles = await contentsOfFiles(run, members.controlPlane, {
    record: to,
    newFiles: update.newFiles,
  });
  const turnedOn = addons.filter(({ isOn }) => isOn).map(({ addon }) => addon);

  // A pull may well fail, and an image that is left over harms nothing.
  const sources = [...addonImages(turnedOn, to.config, update.engine), ...update.missingImages];
  await loadImages(run, members.nodes, { title: "Loading images", sources });

  // Undoing goes backwards, so addons and ports come back once the nodes are as they were.
  const touched: AddonWork[] = [];
  run.onUndo((run) => restoreAddons(run, touched, update));
  for (const port of target.closedPorts) await run.hooks((hooks) => hooks.closePort?.(run, port));
  for (const work of addons) {
    if (work.isOn || !work.present) continue;
    touched.push(work);
    await turnOff(run, work.addon, work.present);
  }

  const freed = withoutMovedPorts(from, to);
  if (freed) {
    const files = await contentsOfFiles(run, members.controlPlane, { record: from, newFiles: [] });
    await reconfigureNodes(run, { from, to: freed, addonFiles: files, bootTimeoutMs });
  }
  const own = Object.fromEntries(target.names.map((name) => [name, {}]));
  const skip = removed.map(({ name }) => name);
  const changed = await reconfigureNodes(run, {
    from: freed ?? from,
    to,
    addonFiles,
    own,
    skip,
    bootTimeoutMs,
  });
  await addNamedNodes(run, added, { bootTimeoutMs });
  const live = added.length > 0 ? await reconnect(run) : changed;

  for (const work of addons.filter(({ isOn }) => isOn)) {
    const { addon, present, declared, original } = work;
    if (original) touched.push(work);
    else run.onUndo((run) => turnOff(run, addon, { record: to, settings: installedIn(to, addon)?.settings }));
    await install(run, addon, { record: to, present, declared, force, onUndo: run.onUndo });
  }
  // What addons run outside the nodes may hold the certificates too.
  if (!isDeepStrictEqual(from.certificates, to.certificates))
    await forEachAddon(run, to, (addon, given) => addon.start?.(given));
  for (const contribution of contributions) await contribution.apply(run, live);

  // With no pod network, say, no addon can work yet, and that is no fault of the update.
  const starting = wasReady ? addonsReady(run, to, turnedOn) : [];
  if (starting.length > 0)
    await run.step("Waiting for the addons", ({ signal, progress }) =>
      waitFor(starting, { signal, progress, timeoutMs: readyTimeout(options) }),
    );
  await waitUntilReady(run, options, readiness(run, live, to));
  await announceAddons(run, to, turnedOn);
  return live;
}

/** What `--ready` waits for. */
function readiness(context: Context, { members, api }: LiveCluster, record: ClusterRecord): Condition[] {
  const own = isApiOnly(record) ? controllersWork(api) : usable(api, members.nodes);
  return [...own, ...addonsReady(context, record)];
}

async function areNodesReady(context: Context, { members, api }: LiveCluster): Promise<boolean> {
  const objects = await context.map(members.nodes, (node, context) => findNode(api, node, context));
  return objects.every((object) => object === undefined || reportsReady(object));
}

async function restoreAddons(
  run: Run,
  touched: readonly AddonWork[],
  { from, to }: PreparedUpdate,
): Promise<void> {
  for (const { addon, original } of touched)
    if (original) await install(run, addon, { record: from, present: installedIn(to, addon), force: false });
}

/** Keeps the user's kubeconfig working if the API has moved to another address or port. */
async function followApi(
  { scope, provider, cluster, signal }: Context,
  { live, from }: PreparedUpdate,
  { kubeconfig, followsKill }: Pick<UpdateOptions, "kubeconfig"> & { readonly followsKill: boolean },
): Promise<void> {
  if (kubeconfig === false) return;
  const members = await findMembers(provider, cluster.name, { signal });
  const before = apiEndpoint(live.members);
  if (!before || (!followsKill && isDeepStrictEqual(before, apiEndpoint(members)))) return;
  const formerServer = serverUrl(
    followsKill ? { ...before, host: from.config.cluster.networking.apiServerAddress } : before,
  );
  const text = await clusterKubeconfig(cluster.name, members, { signal });
  await refreshKubeconfigs(
    text,
    { path: kubeconfig, env: scope.env },
    { signal, hasMoved: true, formerServer },
  );
}
