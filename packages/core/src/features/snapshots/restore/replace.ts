import type { Operation } from "../../../kernel/run/operation.ts";
import { KindredError } from "../../../base/errors.ts";
import type { Step } from "../../../base/steps/runner.ts";
import type { ClusterRecord } from "../../../contract/cluster.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../../contract/names.ts";
import type { EngineInfo } from "../../../contract/provider/index.ts";
import type { Call } from "../../../kernel/run/call.ts";
import { putBackReplaced, removeReplaced } from "../../../kernel/run/replaced.ts";
import { runPlan } from "../../../kernel/run/plan.ts";
import { listHelpers } from "../../../kernel/provision/openings.ts";
import { remakePruned } from "../../../kernel/remake/cluster.ts";
import { stopNodes } from "../../../kernel/power/stop-nodes.ts";
import { discardNote, removeAddons, removeContainers } from "../../../kernel/provision/teardown.ts";
import { publishedEndpoint } from "../../../kernel/cluster/credentials.ts";
import { listContainers } from "../../../kernel/cluster/members.ts";
import { type Note, prunedContainers } from "../../../kernel/cluster/notes.ts";
import { recordIfReadable } from "../../../kernel/cluster/record.ts";
import { setAsideName } from "../../../kernel/cluster/set-aside.ts";
import { checkPort } from "../../../kernel/host/ports.ts";
import { removeIfUnused } from "../../../kernel/network/ensure.ts";
import { portsOfClusters } from "../../../kernel/cluster/host-ports.ts";
import type { NodeHandle } from "../../../kernel/node/handle.ts";
import type { Manifest } from "../store/manifest.ts";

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
export async function remakeIfPruned({
  scope,
  cluster,
  options: { signal, onEvent },
}: Operation): Promise<void> {
  const provider = await scope.provider({ signal, onEvent });
  const findPruned = (): Promise<Note[]> => prunedContainers(provider, cluster.name, { signal });
  if (!(await findPruned()).some(({ volume }) => volume)) return;
  await runPlan({ command: "start cluster", scope, cluster, options: { signal, onEvent } }, async (call) => ({
    steps: [{ id: "remake", run: async () => remakePruned(call.run, await findPruned()) }],
  }));
}

export async function findReplaced(call: Call): Promise<Replaced | undefined> {
  const [containers, publishers] = await Promise.all([
    listContainers(call.provider, call.cluster.name, call),
    listHelpers(call.run),
  ]);
  if (containers.length === 0) return undefined;
  if (!call.provider.containers.rename) {
    const message = `${call.provider.name} cannot rename containers, so the cluster could not come back if the restore failed`;
    throw new KindredError("UNSUPPORTED", message, {
      remedy: `Run \`kindred delete cluster --name ${call.cluster.name}\` first.`,
    });
  }
  const front = ["external-load-balancer", "control-plane"].flatMap((wanted) =>
    containers.filter(({ role }) => role === wanted),
  )[0];
  return {
    record: await recordIfReadable(containers, call),
    containers,
    pruned: await prunedContainers(call.provider, call.cluster.name, call),
    ports: [
      ...containers.flatMap(({ container }) => (container.running ? container.ports : [])),
      ...publishers.flatMap(({ container, port }) => (container.running && port ? [port] : [])),
    ],
    apiPort: publishedEndpoint(front?.container.ports ?? [])?.port,
  };
}

/** Stops the old cluster as `stop cluster` does, and frees its containers' names. */
export function setAsideStep(call: Call, { containers }: Replaced, onBack: () => void): Step {
  const { provider, cluster } = call;
  return {
    id: "set-aside",
    title: "Setting the old cluster aside",
    async run(context) {
      context.onRollback(() => putBackReplaced(call.run, call.callId).then(onBack));
      await stopNodes(call.run.until(context.signal), containers, { isWholeCluster: true });
      const old = [
        ...(await listHelpers(call.run)),
        ...(await listContainers(provider, cluster.name, context)),
      ];
      // Not cancellable, or a container could get its new name after the undo.
      for (const { container } of old)
        await provider.containers.rename?.(container.id, setAsideName(container), {});
    },
  };
}

/** Removes the old cluster, with its network and its addons unless the restored one has those too. */
export async function removeOldCluster(
  call: Call,
  { containers, pruned, record }: Replaced,
  { config }: ClusterRecord,
): Promise<void> {
  const { provider, cluster, scope } = call;
  await removeReplaced(call.run);
  for (const note of pruned) await discardNote(provider, note, {});
  const isDropped = (key: string): boolean => !(key in config.extensions.addons);
  if (record && Object.keys(record.config.extensions.addons).some(isDropped)) {
    const addons = scope.addons.filter(({ key }) => isDropped(key));
    await removeAddons({ ...call, signal: undefined, scope: { ...scope, addons }, record });
    // The other addons have started the helpers that they still want.
    const helpers = await provider.containers.list({ [OWNER_LABEL]: cluster.name }, {});
    const unwanted = helpers.filter(({ running, labels }) => !running && labels[CALL_LABEL] !== call.callId);
    await removeContainers(provider, unwanted, {});
  }
  const network = await provider.networks.inspect(containers[0]?.network.name ?? "", {});
  if (network?.labels[OWNER_LABEL]) await removeIfUnused(provider, network, {});
}

/** The record to plan containers from. It has the former API port if that is free, so old kubeconfigs still work. */
export async function keepingApiPort(
  { record, apiPort }: Manifest,
  {
    replaced,
    engine,
    provider,
    signal,
  }: Call & { readonly replaced: Replaced | undefined; readonly engine: EngineInfo },
): Promise<ClusterRecord> {
  const { cluster } = record.config;
  const { apiServerAddress: address, apiServerPort } = cluster.networking;
  // Whether a port is free on another machine cannot be seen from here.
  const port = replaced?.apiPort ?? (engine.capabilities.publishesLocally ? apiPort : undefined);
  if (apiServerPort !== 0 || port === undefined) return record;
  if (await checkPort({ address, port, protocol: "TCP", setting: "" }, engine)) return record;
  if ((await portsOfClusters(provider, { signal })).includes(port)) return record;
  const networking = { ...cluster.networking, apiServerPort: port };
  return { ...record, config: { ...record.config, cluster: { ...cluster, networking } } };
}
