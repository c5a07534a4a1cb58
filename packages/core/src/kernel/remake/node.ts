// A node is its volume. This makes its container again: after a prune, or with other mounts or another image.
import { randomBytes } from "node:crypto";
import { PassThrough, type Writable } from "node:stream";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import { overlaps, rangeOf } from "../../base/ip.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import { CALL_LABEL, needsBalancer, OWNER_LABEL, ROLE_LABEL } from "../../contract/names.ts";
import type { ContainerSpec, Mount } from "../../contract/provider/index.ts";
import { type Note, noteContainer, noteOf } from "../cluster/notes.ts";
import { parseRecord } from "../cluster/record.ts";
import type { Context, Run } from "../context/context.ts";
import { reservedAddresses, suitsFixedAddresses } from "../network/fixed-address.ts";
import { inspectContainer } from "../node/handle.ts";
import { withHostPortsOf } from "../../plan/containers.ts";
import { createContainer, type Placement } from "../provision/containers.ts";
import { discardNote } from "../provision/teardown.ts";
import formerVolume from "./scripts/former-volume.sh";

const [FORMER, NEW] = ["/mnt/former-var", "/mnt/new-var"];
const [NO_FILES, OTHER_VERSION] = [44, 45];

type Read = (args: readonly string[], options: Cancel & { readonly stdout?: Writable }) => Promise<string>;

/**
 * Makes a stopped container, as `plan` gives it, with the files, volume data, addresses and host ports of the noted
 * node. That node's container must be gone or stopped. Its volume is untouched until the new one is complete.
 *
 * The volume is copied because an engine removes only unnamed volumes with their container, as `kind delete cluster`
 * expects, and cannot give an existing one to another container without naming it.
 */
export async function remakeNode(
  run: Run,
  note: Note,
  {
    placement,
    plan,
  }: { readonly placement: Placement; readonly plan: (record: ClusterRecord) => ContainerSpec },
): Promise<void> {
  const { provider } = run;
  const { record, spec } = await withReader(run, { note }, async (read) => {
    const record = parseRecord(await read(["record", "/kind/version"], run), note.name);
    const spec = withHostPortsOf(plan(record), note.ports);
    checkKeepsAddress(placement, note, record);
    // The former container's volume stays, since the reader mounts it.
    await removeNamesake(run, note);
    return { record, spec };
  });

  const create = (wanted = {}): Promise<string> =>
    createContainer(run, spec, { ...asSuccessor(placement, note), wanted });
  const id = await create(formerAddresses(placement, note)).catch((error: unknown) => {
    if (isEtcdPeer(note, record) || !hasCode(error, "ADDRESS_IN_USE")) throw error;
    return create();
  });
  const container = await inspectContainer(provider, id, run);
  try {
    await withReader(run, { note, into: noteOf(note.cluster, container).volume }, async (read) => {
      await read(["copy", NEW], run);
      // A saved file that lies under a new mount would be written into the user's folder.
      const mounted = (spec.mounts ?? []).map(({ target }) => target.replace(/\/+$/, ""));
      const archive = new PassThrough();
      await run.all(
        ({ signal }) => read(["files", ...mounted], { signal, stdout: archive }).finally(() => archive.end()),
        ({ signal }) => provider.containers.copyIn(id, "/", archive, { signal }),
      );
    });
  } catch (error) {
    await provider.containers.remove(id, {});
    throw error;
  }
  await noteContainer(provider, note.cluster, container, note.id);
  await discardNote(provider, note, run);
}

/** A successor keeps the label of the call that first made it, so that undoing this call cannot take it. */
export function asSuccessor(placement: Placement, note: Note): Placement {
  return { ...placement, callId: note.labels[CALL_LABEL] ?? "" };
}

/** Frees a note's name of the former container, or of a successor that a killed call left half made. */
export async function removeNamesake(context: Context, note: Note): Promise<void> {
  const { containers } = context.provider;
  const [namesake] = await containers.inspect([note.name], context);
  if (namesake && namesake.labels[CALL_LABEL] === note.labels[CALL_LABEL])
    await containers.remove(namesake.id, context);
}

function isEtcdPeer(note: Note, { config }: ClusterRecord): boolean {
  return note.labels[ROLE_LABEL] === "control-plane" && needsBalancer(config.cluster.nodes);
}

/** The noted addresses that the network can still give. */
function formerAddresses({ network }: Placement, note: Note): { ipv4?: string; ipv6?: string } {
  const { ipv4, ipv6 } = (suitsFixedAddresses(network) && reservedAddresses(note.labels)) || {};
  const ifThere = (address: string | undefined): string | undefined =>
    address && network.subnets.some(({ cidr }) => overlaps(rangeOf(cidr), rangeOf(address)))
      ? address
      : undefined;
  return { ipv4: ifThere(ipv4), ipv6: ifThere(ipv6) };
}

/** etcd knows its members by address. Any other node adapts to a new address as it boots. */
function checkKeepsAddress(placement: Placement, note: Note, record: ClusterRecord): void {
  const family = record.config.cluster.networking.ipFamily === "ipv6" ? "ipv6" : "ipv4";
  const address = reservedAddresses(note.labels)?.[family];
  if (!isEtcdPeer(note, record) || formerAddresses(placement, note)[family] === address) return;
  throw new KindredError(
    "ADDRESSES_MOVED",
    `etcd knows node "${note.name}" as ${String(address)}, which network "${note.network}" cannot give it`,
    { remedy: "Remove that network and any other that covers the address. Then start the cluster again." },
  );
}

/** Runs `use` beside a container of the node's image that mounts its former volume, and the new one if given. */
async function withReader<T>(
  { provider, callId, whileCreating, signal }: Run,
  { note, into }: { readonly note: Note; readonly into?: string | undefined },
  use: (read: Read) => Promise<T>,
): Promise<T> {
  const mounts: Mount[] = [{ type: "volume", name: note.volume, target: FORMER }];
  if (into) mounts.push({ type: "volume", name: into, target: NEW });
  const name = `kindred-remake-${randomBytes(4).toString("hex")}`;
  const labels = { [OWNER_LABEL]: note.cluster, [CALL_LABEL]: callId };
  // A machine, since only privileges let it copy the attributes that overlayfs relies on.
  const spec = { name, image: note.image, argv: ["sleep", "86400"], machine: true, labels, mounts };
  signal.throwIfAborted();
  // Not cancellable, or the container could appear after its removal.
  const id = await whileCreating(name, () => provider.containers.create(spec, {}));
  try {
    await provider.containers.start(id, { signal });
    return await use(async (args, { signal, stdout }) => {
      const argv = ["bash", "-c", formerVolume, "former-volume.sh", FORMER, ...args];
      const result = await provider.containers.exec(id, { argv, stdout }, { signal });
      if (result.exitCode === 0) return result.stdout;
      throw unusable(note, result.exitCode, result.stderr.trim().split("\n").slice(-3).join("\n"));
    });
  } finally {
    await provider.containers.remove(id, {});
  }
}

function unusable({ name, volume, image }: Note, exitCode: number, reason: string): KindredError {
  const message = `node "${name}" cannot be made again from volume ${String(volume)}: ${reason}`;
  const unchanged = "The volume is unchanged.";
  if (reason.includes("No space left")) {
    const remedy = `${unchanged} Free as much space on the engine's disk as it takes, and try again.`;
    return new KindredError("DISK_FULL", message, { remedy });
  }
  if (exitCode === OTHER_VERSION) {
    const remedy = `${unchanged} Give the name ${image} to an image of that version, and try again.`;
    return new KindredError("CLUSTER_LOST", message, { remedy });
  }
  return new KindredError(exitCode === NO_FILES ? "CLUSTER_LOST" : "COMMAND_FAILED", message, {
    remedy: `${unchanged} To reach its data, mount it in a container.`,
  });
}
