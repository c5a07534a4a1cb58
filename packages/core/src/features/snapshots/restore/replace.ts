// `--replace` keeps the old cluster, stopped and under other names, until the restored one works.
import { KindredError } from "../../../base/errors.ts";
import type { CallOptions } from "../../../base/events.ts";
import type { ClusterAccess, ClusterRecord } from "../../../contract/cluster.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../../contract/names.ts";
import { publishedEndpoint } from "../../../kernel/cluster/credentials.ts";
import { listContainers } from "../../../kernel/cluster/members.ts";
import { type Note, prunedContainers } from "../../../kernel/cluster/notes.ts";
import { recordIfReadable } from "../../../kernel/cluster/record.ts";
import { setAsideName } from "../../../kernel/cluster/set-aside.ts";
import { tearDownAddons } from "../../../kernel/context/addons.ts";
import type { Context, Run, Scope } from "../../../kernel/context/context.ts";
import { removeIfUnused } from "../../../kernel/network/ensure.ts";
import type { NodeHandle } from "../../../kernel/node/handle.ts";
import { stopNodes } from "../../../kernel/power/stop-nodes.ts";
import { listHelpers } from "../../../kernel/provision/openings.ts";
import { discardNote, removeContainers } from "../../../kernel/provision/teardown.ts";
import { remakePruned } from "../../../kernel/remake/cluster.ts";
import { runOperation } from "../../../kernel/run/operation.ts";
import { removeReplaced } from "../../../kernel/run/replaced.ts";

/** The cluster that a restore takes the place of. */
export interface Replaced {
  readonly record: ClusterRecord | undefined;
  readonly containers: readonly NodeHandle[];
  /** What a prune has removed, and only a start could make again. */
  readonly pruned: readonly Note[];
  /** The host ports that it holds, and that will be free. */
  readonly ports: readonly { readonly hostPort?: number }[];
  readonly apiPort: number | undefined;
}

/** Only containers can be set aside, so a cluster that was pruned gets its own again first. */
export async function remakeIfPruned(
  cluster: ClusterAccess,
  scope: Scope,
  { signal, onEvent }: CallOptions,
): Promise<void> {
  const options = { signal, onEvent };
  const pruned = await prunedContainers(await scope.provider(options), cluster.name, options);
  if (!pruned.some(({ volume }) => volume)) return;
  await runOperation({ command: "start cluster", scope, cluster, options }, async (run) =>
    remakePruned(run, await prunedContainers(run.provider, cluster.name, run)),
  );
}

export async function findReplaced(context: Context): Promise<Replaced | undefined> {
  const { provider, cluster } = context;
  const [containers, helpers] = await Promise.all([
    listContainers(provider, cluster.name, context),
    listHelpers(context),
  ]);
  if (containers.length === 0) return undefined;
  if (!provider.containers.rename) {
    const message = `${provider.name} cannot rename containers, so the cluster could not come back if the restore failed`;
    const remedy = `Run \`kindred delete cluster --name ${cluster.name}\` first.`;
    throw new KindredError("UNSUPPORTED", message, { remedy });
  }
  const apiServer =
    containers.find(({ role }) => role === "external-load-balancer") ??
    containers.find(({ role }) => role === "control-plane");
  return {
    record: await recordIfReadable(containers, context),
    containers,
    pruned: await prunedContainers(provider, cluster.name, context),
    ports: [
      ...containers.flatMap(({ container }) => (container.running ? container.ports : [])),
      ...helpers.flatMap(({ container, port }) => (container.running && port ? [port] : [])),
    ],
    apiPort: publishedEndpoint(apiServer?.container.ports ?? [])?.port,
  };
}

/** Stops the old cluster as `stop cluster` does, and frees its containers' names. */
export async function setAside(run: Run, { containers }: Replaced): Promise<void> {
  const { provider, cluster } = run;
  const stopAndRename = async (run: Run): Promise<void> => {
    await stopNodes(run, containers, { isWholeCluster: true });
    const old = [...(await listHelpers(run)), ...(await listContainers(provider, cluster.name, run))];
    // Not cancellable, or a container could get its new name after the undo.
    for (const { container } of old)
      await provider.containers.rename?.(container.id, setAsideName(container), {});
  };
  const isRunning = containers.some(({ container }) => container.running);
  await (isRunning ? run.step("Setting the old cluster aside", stopAndRename) : stopAndRename(run));
}

/** Removes the old cluster, with its network and its addons unless the restored one has those too. */
export async function removeOldCluster(
  run: Run,
  { containers, pruned, record }: Replaced,
  restored: ClusterRecord,
): Promise<void> {
  const { provider, cluster, scope } = run;
  await removeReplaced(run);
  for (const note of pruned) await discardNote(provider, note, run);
  const isDropped = (key: string): boolean => !(key in restored.config.extensions.addons);
  if (record && Object.keys(record.config.extensions.addons).some(isDropped)) {
    const dropped = scope.addons.filter(({ key }) => isDropped(key));
    await tearDownAddons(run, record, dropped);
    // The other addons have started the helpers that they still want.
    const helpers = await provider.containers.list({ [OWNER_LABEL]: cluster.name }, run);
    const unwanted = helpers.filter(({ running, labels }) => !running && labels[CALL_LABEL] !== run.callId);
    await removeContainers(provider, unwanted, run);
  }
  const network = await provider.networks.inspect(containers[0]?.network.name ?? "", run);
  if (network?.labels[OWNER_LABEL]) await removeIfUnused(provider, network, run);
}
