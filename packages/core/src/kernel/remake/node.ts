// A node is its volume. This makes its container again: after a prune, or with other mounts or another image.
import { PassThrough } from "node:stream";
import { hasCode, KindredError } from "../../base/errors.ts";
import { overlaps, rangeOf } from "../../base/ip.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import { CALL_LABEL, needsBalancer, ROLE_LABEL } from "../../contract/names.ts";
import type { Bytes, Container, ContainerSpec } from "../../contract/provider/index.ts";
import { withHostPortsOf } from "../../plan/containers.ts";
import { type Note, noteContainer } from "../cluster/notes.ts";
import { parseRecord } from "../cluster/record.ts";
import type { Context, Run } from "../context/context.ts";
import { carryImagesOver, withLayersOf } from "../images/carry-over.ts";
import { reservedAddresses, suitsFixedAddresses } from "../network/fixed-address.ts";
import { bootNode, inspectContainer } from "../node/handle.ts";
import { mountPoint } from "../node/user-mounts.ts";
import { createContainer, type Placement } from "../provision/containers.ts";
import { discardNote } from "../provision/teardown.ts";
import { setFormerAside, settleFormerNodes } from "./former.ts";
import { type Reader, withReader } from "./reader.ts";

const UNPACK = ["tar", "--directory=/", "--extract", "--file=-", "--numeric-owner", "--same-permissions"];

export interface Remaking {
  readonly placement: Placement;
  readonly plan: (record: ClusterRecord) => ContainerSpec;
  /** Without it the record is read from the volume, which also shows that the noted image is still the node's. */
  readonly record?: ClusterRecord | undefined;
  /** Stops the former container, once nothing speaks against its remaking. */
  readonly stop?: (run: Run) => Promise<void>;
  /** The paths outside /var that the successor has as its image does. */
  readonly without?: readonly string[];
}

/**
 * Makes a stopped container, as `plan` gives it, with the files, volume data, addresses and host ports of the noted
 * node, and resolves with it. That node's volume is untouched until the new one is complete.
 *
 * The successor has a volume of its own because an engine removes only unnamed volumes with their container, as
 * `kind delete cluster` expects, and cannot give an existing one to another container without naming it.
 */
export async function remakeNode(run: Run, note: Note, remaking: Remaking): Promise<Container> {
  const { provider } = run;
  const { placement, plan, stop, without = [] } = remaking;
  const [former] = await provider.containers.inspect([note.id], run);
  const successor = await withReader(run, { note, former }, async (reader) => {
    const record =
      remaking.record ?? parseRecord(await reader.read(["record", "/kind/version"], run), note.name);
    const spec = withLayersOf(withHostPortsOf(plan(record), note.ports), note);
    checkKeepsAddress(placement, note, record);
    await stop?.(run);
    await (former ? setFormerAside(run, former) : removeNamesake(run, note));

    const create = (wanted = {}): Promise<string> =>
      createContainer(run, spec, { ...asSuccessor(placement, note), wanted });
    const id = await create(formerAddresses(placement, note)).catch((error: unknown) => {
      if (isEtcdPeer(note, record) || !hasCode(error, "ADDRESS_IN_USE")) throw error;
      return create();
    });
    const container = await inspectContainer(provider, id, run);
    try {
      await reader.fill(run, container);
      await carryImagesOver(run, note, container);
      // A saved file that lies under a new mount would be written into the user's folder.
      const mounted = (spec.mounts ?? []).map(({ target }) => mountPoint(target));
      await giveFiles(run, id, { reader, placement, without: [...mounted, ...without] });
    } catch (error) {
      await provider.containers.remove(id, {});
      throw error;
    }
    await noteContainer(provider, note.cluster, container, note.id);
    return container;
  }).finally(() => former && settleFormerNodes(run));
  if (!former) await discardNote(provider, note, run);
  return successor;
}

/** A rootless engine may be unable to copy into a stopped container. The successor then boots once, to unpack them. */
async function giveFiles(
  run: Run,
  id: string,
  { reader, placement, without }: Pick<Remaking, "placement"> & { reader: Reader; without: string[] },
): Promise<void> {
  const { provider } = run;
  const send = (unpack: (archive: Bytes, run: Run) => Promise<unknown>): Promise<unknown> => {
    const stdout = new PassThrough();
    return run.all(
      ({ signal }) => reader.read(["files", ...without], { signal, stdout }).finally(() => stdout.end()),
      (run) => unpack(stdout, run).finally(() => stdout.resume()),
    );
  };
  const { rootless, capabilities } = placement.engine;
  const copied =
    capabilities.copiesWhileStopped &&
    (await send((archive, run) => provider.containers.copyIn(id, "/", archive, run)).catch(
      (error: unknown) => {
        if (!rootless || !hasCode(error, "ENGINE_ERROR")) throw error;
      },
    ));
  if (copied) return;
  const node = await bootNode(provider, id, run);
  await send((stdin, run) => node.run({ argv: UNPACK, stdin }, run));
  await provider.containers.stop(id, { signal: run.signal, graceSeconds: 0 });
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
