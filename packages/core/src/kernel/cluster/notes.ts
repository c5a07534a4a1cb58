// A prune removes stopped containers, and with them their labels, but leaves volumes. So each container that must
// outlive a prune has a note: an empty volume whose label says what the container was.
import type { Cancel } from "../../base/cancel.ts";
import { CALL_LABEL, CLUSTER_LABEL, DEFAULT_NETWORK_NAME, OWNER_LABEL } from "../../contract/names.ts";
import type { Container, ContainerSummary, Provider, Volume } from "../../contract/provider/index.ts";
import { withPresentLimits } from "../../plan/nodes.ts";
import { reservedAddresses } from "../network/fixed-address.ts";

/** A `Note` as JSON in base64url, since clients split labels at commas. Another format would take another label. */
const NOTE_LABEL = "io.kindred.note.v1";

/** It holds no secrets. */
export interface Note extends Pick<
  Container,
  "id" | "name" | "image" | "imageId" | "labels" | "ports" | "createdAt"
> {
  readonly cluster: string;
  readonly network: string;
  /** A node's /var, which also holds a copy of its other files. Only nodes have one. */
  readonly volume?: string | undefined;
  /** The ID of the container that this one was made in place of. */
  readonly replaces?: string | undefined;
}

export function volumeOfNote({ id }: Pick<Note, "id">): string {
  return `kindred-note-${id.slice(0, 24)}`;
}

export function noteOf(cluster: string, container: Container): Note {
  const { id, name, image, imageId, ports, createdAt, networks, volumes } = container;
  const labels = Object.fromEntries(
    Object.entries(withPresentLimits(container).labels).filter(([key]) =>
      /^io\.(kindred|x-k8s\.kind)\./.test(key),
    ),
  );
  const usual = networks.find(({ name }) => name === DEFAULT_NETWORK_NAME);
  const network = (reservedAddresses(labels) ?? usual ?? networks[0])?.name ?? DEFAULT_NETWORK_NAME;
  const volume = volumes.find(({ target }) => target === "/var" && CLUSTER_LABEL in labels)?.name;
  return { id, name, image, imageId, labels, ports, createdAt, cluster, network, volume };
}

/** Noting a container again changes nothing. */
export function noteContainer(
  provider: Provider,
  cluster: string,
  container: Container,
  replaces?: string,
): Promise<void> {
  const note = Buffer.from(JSON.stringify({ ...noteOf(cluster, container), replaces })).toString("base64url");
  // On podman, `kind delete cluster` removes the volumes that are labelled with a node's name.
  const labels = { [OWNER_LABEL]: cluster, [NOTE_LABEL]: note, [container.name]: "true" };
  // Not cancellable, or the note could appear after its removal.
  return provider.volumes.create({ name: volumeOfNote(container), labels }, {});
}

/** Oldest first. */
export function notesAmong(volumes: readonly Volume[]): Note[] {
  return volumes
    .flatMap(({ labels }) => labels[NOTE_LABEL] ?? [])
    .map((text) => JSON.parse(Buffer.from(text, "base64url").toString()) as Note)
    .sort((a, b) => Date.parse(a.createdAt ?? "") - Date.parse(b.createdAt ?? ""));
}

/** The notes of the containers that are gone and can be made again. `volumes` are those with an owner. */
export function prunedAmong(volumes: readonly Volume[], containers: readonly ContainerSummary[]): Note[] {
  const notes = notesAmong(volumes);
  // A container that is made again keeps its call's label, and counts only once it has a note of its own.
  const isThere = (note: Note): boolean =>
    notes.some(({ replaces }) => replaces === note.id) ||
    containers.some(
      ({ id, name, labels }) =>
        id === note.id || (name === note.name && labels[CALL_LABEL] !== note.labels[CALL_LABEL]),
    );
  const gone = notes.filter(
    (note) => !isThere(note) && (!note.volume || volumes.some(({ name }) => name === note.volume)),
  );
  // A cluster without nodes was deleted by other means, and one with kind's nodes has taken the name since.
  const isAlive = (cluster: string): boolean => {
    const members = containers.filter(({ labels }) => labels[CLUSTER_LABEL] === cluster);
    if (members.length > 0) return members.every(({ labels }) => CALL_LABEL in labels);
    return gone.some((note) => note.cluster === cluster && note.volume);
  };
  const newest = new Map(gone.map((note) => [note.name, note]));
  return [...newest.values()].filter(({ cluster }) => isAlive(cluster));
}

/** A cluster's volumes, and its containers with its helpers. */
export async function listVolumesAndContainers(
  provider: Provider,
  cluster: string,
  options: Cancel,
): Promise<{ volumes: Volume[]; containers: ContainerSummary[] }> {
  // An empty label value would match every cluster.
  if (cluster === "") return { volumes: [], containers: [] };
  const [volumes, members, helpers] = await Promise.all([
    provider.volumes.list({ [OWNER_LABEL]: cluster }, options),
    provider.containers.list({ [CLUSTER_LABEL]: cluster }, options),
    provider.containers.list({ [OWNER_LABEL]: cluster }, options),
  ]);
  return { volumes, containers: [...members, ...helpers] };
}

export async function prunedContainers(
  provider: Provider,
  cluster: string,
  options: Cancel,
): Promise<Note[]> {
  const { volumes, containers } = await listVolumesAndContainers(provider, cluster, options);
  return prunedAmong(volumes, containers);
}

/** Whether a volume that a cluster owns was made for a node. Only its random name tells, if it has no note. */
export function isNodeVolume({ name }: Volume): boolean {
  return /^[0-9a-f]{64}$|^kindred-unnamed-/.test(name);
}
