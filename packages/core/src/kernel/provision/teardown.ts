import type { Cancel } from "../../base/cancel.ts";
import { ignoring } from "../../base/errors.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../contract/names.ts";
import type { ContainerSummary, Provider, Volume } from "../../contract/provider/index.ts";
import { isSharedVolume, sharedVolumes } from "../../plan/mounts.ts";
import {
  listVolumesAndContainers,
  isNodeVolume,
  type Note,
  notesAmong,
  volumeOfNote,
} from "../cluster/notes.ts";
import { isSetAside } from "../cluster/set-aside.ts";
import { removeIfUnused } from "../network/ensure.ts";
import { quiesceNodes } from "../node/quiesce.ts";

const REMOVALS_AT_ONCE = 16;

/** Removes containers of a cluster, with their volumes and notes. */
export async function removeContainers(
  provider: Provider,
  containers: readonly ContainerSummary[],
  options: Cancel,
): Promise<void> {
  if (containers.length === 0) return;
  const [volumes] = await Promise.all([
    provider.volumes.list({}, options),
    quiesceNodes(provider, containers, options),
  ]);
  // Notes go first, or a kill in between would look like a prune. A node's name may also be that of a pruned one.
  const isOwn = (note: Note): boolean =>
    containers.some(({ id, name }) => id === note.id || (name === note.name && !note.volume));
  const notes = notesAmong(volumes);
  await removeVolumes(provider, notes.filter(isOwn).map(volumeOfNote), options);
  await mapConcurrently(containers, ({ id }, signal) => provider.containers.remove(id, { signal }), {
    ...options,
    limit: REMOVALS_AT_ONCE,
  });
  const noted = notes.flatMap((note) => [volumeOfNote(note), note.volume]);
  const madeByKind = labelledFor(containers, volumes).filter((name) => !noted.includes(name));
  await removeVolumes(provider, madeByKind, options);
}

/** Removes the helper containers, volumes and networks that were made for a cluster, but nothing of pruned nodes. */
export async function removeOwned(
  provider: Provider,
  { cluster, network: networkName }: { readonly cluster: string; readonly network: string | undefined },
  options: Cancel,
): Promise<void> {
  // An empty label value would match every owner.
  if (cluster === "") return;
  const owned = { [OWNER_LABEL]: cluster };
  const [containers, volumes] = await Promise.all([
    provider.containers.list(owned, options),
    provider.volumes.list(owned, options),
  ]);
  await removeContainers(provider, containers, options);
  const notes = notesAmong(volumes).map(volumeOfNote);
  const helpers = namesOf(volumes.filter((each) => !isNodeVolume(each) && !notes.includes(each.name)));
  await removeVolumes(provider, helpers, options);

  // The last cluster to leave a network that kindred made removes it, whichever cluster it was made for.
  const used = networkName === undefined ? undefined : await provider.networks.inspect(networkName, options);
  const own = (await provider.networks.list?.(owned, options)) ?? [];
  const inherited = used?.labels[OWNER_LABEL] && !own.some(({ id }) => id === used.id) ? [used] : [];
  for (const network of [...own, ...inherited]) await removeIfUnused(provider, network, options);
}

/** Removes every volume that a cluster still owns: its notes, and the data of nodes whose containers are gone. */
export async function discardPruned(provider: Provider, cluster: string, options: Cancel): Promise<void> {
  const volumes = cluster === "" ? [] : await provider.volumes.list({ [OWNER_LABEL]: cluster }, options);
  await removeVolumes(provider, namesOf(volumes), options);
}

/** Removes the data of a node whose container is gone. */
export async function removeNodeData(provider: Provider, name: string, options: Cancel): Promise<void> {
  const volumes = await provider.volumes.list({}, options);
  for (const note of notesAmong(volumes)) if (note.name === name) await discardNote(provider, note, options);
  await removeVolumes(provider, labelledFor([{ name }], volumes), options);
}

/** Removes the volumes that a killed call made for nodes which never came to exist, or were never complete. */
export async function removeStrayVolumes(provider: Provider, callId: string, options: Cancel): Promise<void> {
  const volumes = await provider.volumes.list({ [OWNER_LABEL]: "" }, options);
  const noted = notesAmong(volumes).map(({ volume }) => volume);
  const stray = volumes.filter(({ name, labels }) => labels[CALL_LABEL] === callId && !noted.includes(name));
  // No note names a shared volume, which may hold data by now. `dropLeftovers` removes it if the record does not either.
  await removeVolumes(provider, namesOf(stray.filter((volume) => !isSharedVolume(volume))), options);
}

/** Removes a note, and the data that it leads to. */
export function discardNote(provider: Provider, note: Note, options: Cancel): Promise<void> {
  return removeVolumes(provider, [...(note.volume ? [note.volume] : []), volumeOfNote(note)], options);
}

/** Removes the shared volumes that are unwanted, unless a container mounts them. */
export async function removeSharedVolumes(
  provider: Provider,
  isUnwanted: (volume: Volume) => boolean,
): Promise<void> {
  const volumes = await provider.volumes.list({ [OWNER_LABEL]: "" }, {});
  await removeVolumes(provider, namesOf(volumes.filter(isSharedVolume).filter(isUnwanted)), {});
}

/**
 * For a cluster that lacks no container. Removes the notes and shared volumes that a killed command, an update or
 * `kind delete cluster` has left.
 */
export async function dropLeftovers(
  provider: Provider,
  record: ClusterRecord,
  options: Cancel,
): Promise<void> {
  const { name: cluster } = record.config.cluster;
  const { volumes, containers } = await listVolumesAndContainers(provider, cluster, options);
  // The cluster that a restore is replacing may yet come back.
  if (containers.some(isSetAside)) return;
  const current = sharedVolumes(record).map(({ name }) => name);
  const former = namesOf(volumes.filter(isSharedVolume)).filter((name) => !current.includes(name));
  await removeVolumes(provider, former, options);
  const notes = notesAmong(volumes);
  for (const note of notes) {
    if (containers.some(({ id }) => id === note.id)) continue;
    if (notes.some(({ replaces }) => replaces === note.id)) await discardNote(provider, note, options);
    else if (!volumes.some(({ name }) => name === note.volume))
      await removeVolumes(provider, [volumeOfNote(note)], options);
  }
}

/** On some engines kind gives a node a named volume, which it labels with the node's name. */
function labelledFor(nodes: readonly { readonly name: string }[], volumes: readonly Volume[]): string[] {
  return namesOf(volumes.filter(({ labels }) => nodes.some((node) => labels[node.name] === "true")));
}

function namesOf(volumes: readonly Volume[]): string[] {
  return volumes.map(({ name }) => name);
}

async function removeVolumes(provider: Provider, names: readonly string[], options: Cancel): Promise<void> {
  for (const name of names) await provider.volumes.remove(name, options).catch(ignoring("VOLUME_IN_USE"));
}
