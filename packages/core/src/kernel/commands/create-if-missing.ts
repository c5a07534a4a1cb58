import { hasCode, ignoring, KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { CreateOptions } from "../../contract/operations.ts";
import { withAddonPorts } from "../../plan/addons.ts";
import { configDifferences } from "../../plan/config/differences.ts";
import type { Context, Scope } from "../context/context.ts";
import { refuseFailedCreate } from "../run/failure.ts";
import { startCluster } from "./start/start.ts";
import type { Members } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { loadConfig } from "../../plan/config/load.ts";
import { readOnce } from "../../plan/config/source.ts";
import { currentConfig } from "./get-config.ts";

const MOST_SHOWN = 10;

interface Handle extends ClusterAccess {
  exportKubeconfig(options: CallOptions & { readonly kubeconfig?: string | undefined }): Promise<void>;
}

/** What this command takes from the library, which alone knows every way to create a cluster. */
interface Library<Cluster> {
  create(options: CreateOptions): Promise<Cluster>;
  cluster(name: string): Cluster;
  configOfSnapshot(name: string): Promise<Config>;
}

/**
 * Creates the cluster, or else starts the one that exists if it has the same config. It waits for as long as another
 * call changes the cluster, and never deletes.
 */
export async function createIfMissing<Cluster extends Handle>(
  library: Library<Cluster>,
  scope: Scope,
  given: CreateOptions,
): Promise<Cluster> {
  const options = { ...given, config: given.config && (await readOnce(given.config)), ifMissing: false };
  for (let hasVanished = false; ;) {
    try {
      // A create comes first in any case, as it clears or finishes what a killed one left.
      const made = await library.create(options).catch(ignoring("CLUSTER_EXISTS"));
      return made ?? (await useExisting(library, scope, options));
    } catch (error) {
      if (hasCode(error, "CLUSTER_BUSY")) continue;
      // The create that it waited for may have been undone or killed.
      if (hasVanished || !hasCode(error, "CLUSTER_NOT_FOUND", "NOT_INITIALISED")) throw error;
      hasVanished = true;
    }
  }
}

async function useExisting<Cluster extends Handle>(
  library: Library<Cluster>,
  scope: Scope,
  options: CreateOptions,
): Promise<Cluster> {
  const { signal, onEvent, ready, bootTimeoutMs, kubeconfig, fromSnapshot } = options;
  // The create has already given the config's warnings.
  const asked = await (fromSnapshot === undefined
    ? loadConfig({ ...options, addons: scope.addons, emit: () => undefined })
    : library.configOfSnapshot(fromSnapshot));
  const cluster = library.cluster(asked.cluster.name);
  const check = async (context: Context, members: Members): Promise<void> => {
    await refuseFailedCreate(context, members);
    await requireSameConfig(context, members, { asked, isFromSnapshot: fromSnapshot !== undefined });
    const isRunning = members.containers.every(({ running }) => running);
    const state = isRunning ? " and is running." : ", so it is started ...";
    context.emit({ type: "info", message: `Cluster "${cluster.name}" exists${state}` });
  };
  // Nodes that run prove little: after an engine's restart they come back without the added ports and the addons.
  await startCluster(cluster, scope, { signal, onEvent, ready, bootTimeoutMs, kubeconfig: false }, check);
  if (kubeconfig !== false) await cluster.exportKubeconfig({ signal, onEvent, kubeconfig });
  return cluster;
}

async function requireSameConfig(
  context: Context,
  members: Members,
  { asked, isFromSnapshot }: { readonly asked: Config; readonly isFromSnapshot: boolean },
): Promise<void> {
  const { scope, provider, cluster } = context;
  const record = await readRecord(members.controlPlane, context);
  if (!record) {
    const message = `Cluster "${cluster.name}" has no record of its config, so that was not compared.`;
    context.emit({ type: "warning", message });
    return;
  }
  const planned = isFromSnapshot ? asked : withAddonPorts(scope.addons, asked, await provider.info(context));
  const differences = configDifferences(planned, record.config);
  if (differences.length === 0) return;
  // What `get config` prints is as good as what the cluster was created from.
  if (configDifferences(asked, await currentConfig(context, members, record)).length > 0)
    throw differs(cluster.name, differences);
}

function differs(cluster: string, differences: readonly string[]): KindredError {
  const more = differences.length > MOST_SHOWN ? [`and ${differences.length - MOST_SHOWN} more`] : [];
  const lines = [...differences.slice(0, MOST_SHOWN), ...more].join("\n  ");
  const ways = [`\`kindred update cluster --name ${cluster} --config FILE\` changes it`];
  if (differences.some((line) => /^nodes\[\d+\]\.image:/.test(line)))
    ways.push(`\`kindred upgrade cluster --name ${cluster} --image IMAGE\` gives it another image`);
  const remedy = `See its config with \`kindred get config --name ${cluster}\`. ${ways.join(", and ")}, with its data kept.`;
  return new KindredError("CONFIG_DIFFERS", `cluster "${cluster}" exists with another config:\n  ${lines}`, {
    remedy,
  });
}
