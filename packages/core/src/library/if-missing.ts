import { hasCode, KindredError } from "../base/errors.ts";
import { emitterOf } from "../base/events.ts";
import type { Cluster, CreateOptions, Kindred } from "../contract/api.ts";
import type { Config } from "../contract/config.ts";
import type { Scope } from "../contract/scope.ts";
import { currentConfig } from "../lifecycle/current-config.ts";
import { findMembers } from "../parts/cluster/members.ts";
import { readRecord } from "../parts/cluster/record.ts";
import { openSnapshot } from "../parts/snapshot-store/store.ts";
import { withAddonPorts } from "../plan/addon-needs.ts";
import { configDifferences } from "../plan/config-differences.ts";
import { loadConfig } from "../plan/config/load.ts";

const MOST_SHOWN = 10;

/** Creates the cluster, or else starts the one that exists if it has the same config. It never deletes. */
export async function createIfMissing(
  kindred: Kindred,
  scope: Scope,
  options: CreateOptions,
): Promise<Cluster> {
  try {
    // A create comes first in any case, as it clears or finishes what a killed one left.
    return await kindred.create({ ...options, ifMissing: false });
  } catch (error) {
    if (!hasCode(error, "CLUSTER_EXISTS")) throw error;
  }
  const { signal, onEvent, ready, bootTimeoutMs, kubeconfig } = options;
  const emit = emitterOf(options);
  const provider = await scope.provider(options);
  const engine = await provider.info({ signal });
  const asked = await askedFor(scope, options);
  const cluster = kindred.cluster(asked.cluster.name);
  const members = await findMembers(provider, cluster.name, { signal });

  const record = await readRecord(members.controlPlane, { signal });
  if (record) {
    const planned = options.fromSnapshot === undefined ? withAddonPorts(scope.addons, asked, engine) : asked;
    const differences = configDifferences(planned, record.config);
    // What `get config` prints is as good as what the cluster was created from.
    const isAsNow = async (): Promise<boolean> =>
      configDifferences(asked, await currentConfig({ scope, cluster, provider, record, signal }, members))
        .length === 0;
    if (differences.length > 0 && !(await isAsNow())) throw differs(cluster.name, differences);
  } else {
    emit({
      type: "warning",
      message: `Cluster "${cluster.name}" has no record of its config, so that was not compared.`,
    });
  }

  const isRunning = members.containers.every(({ running }) => running);
  emit({
    type: "info",
    message: `Cluster "${cluster.name}" exists${isRunning ? " and is running." : ", so it is started ..."}`,
  });
  if (!isRunning || (ready ?? false) !== false)
    await cluster.start({ signal, onEvent, ready, bootTimeoutMs });
  if (kubeconfig !== false) await cluster.exportKubeconfig({ signal, onEvent, kubeconfig });
  return cluster;
}

async function askedFor(scope: Scope, options: CreateOptions): Promise<Config> {
  if (options.fromSnapshot !== undefined)
    return (await openSnapshot(scope.env, options.fromSnapshot)).manifest.record.config;
  // The create has given the config's warnings.
  return loadConfig({ ...options, addons: scope.addons, emit: () => undefined });
}

function differs(cluster: string, differences: readonly string[]): KindredError {
  const more = differences.length > MOST_SHOWN ? [`and ${differences.length - MOST_SHOWN} more`] : [];
  const lines = [
    `cluster "${cluster}" exists with another config:`,
    ...differences.slice(0, MOST_SHOWN),
    ...more,
  ];
  return new KindredError("CONFIG_DIFFERS", lines.join("\n  "), {
    remedy:
      `See its config with \`kindred get config --name ${cluster}\`. ` +
      "To have this one, delete the cluster or choose another name.",
  });
}
