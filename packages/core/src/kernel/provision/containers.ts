// Making a cluster's containers, and finding again those that one call made.
import type { ClusterRecord } from "../../contract/cluster.ts";
import { CALL_LABEL, networkName } from "../../contract/names.ts";
import type {
  ContainerSpec,
  ContainerSummary,
  EngineInfo,
  Mount,
  Network,
} from "../../contract/provider/index.ts";
import { assignHostPorts } from "../cluster/host-ports.ts";
import { listContainers } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import { tearDownAddons } from "../context/addons.ts";
import type { Context, Run } from "../context/context.ts";
import { withVarFiller } from "../images/linked-var.ts";
import { createWithFixedAddress, type FixedAddressOptions, subnetsLabel } from "../network/fixed-address.ts";
import { removeContainers, removeOwned } from "./teardown.ts";

/** Where a new container goes. */
export interface Placement extends Pick<FixedAddressOptions, "wanted"> {
  readonly engine: EngineInfo;
  readonly network: Network;
  /** Host ports that containers yet to start ask for by number. None of them is picked for another. */
  readonly namedPorts?: readonly number[];
  /** The call whose label it gets, if that is not the present one. */
  readonly callId?: string;
}

/** Creates a planned container, with its host ports and fixed addresses, and resolves with its ID. */
export async function createContainer(
  run: Run,
  planned: ContainerSpec,
  { engine, network, wanted, namedPorts = [], callId = run.callId }: Placement,
): Promise<string> {
  const { provider, signal } = run;
  const fitted = await withVarFiller(run, planned, engine);
  const spec = {
    ...(await assignHostPorts(fitted, { provider, engine, namedPorts, signal })),
    labels: { ...planned.labels, ...subnetsLabel(network), [CALL_LABEL]: callId },
    mounts: fitted.mounts && (await Promise.all(fitted.mounts.map((mount) => ensureVolume(run, mount)))),
  };
  const { id } = await run.whileCreating(spec.name, () =>
    createWithFixedAddress(provider, spec, { signal, network, wanted }),
  );
  return id;
}

/** An engine would make a missing named volume by itself, but without the labels that it is found by. */
async function ensureVolume({ provider, callId }: Run, mount: Mount): Promise<Mount> {
  if (mount.type !== "volume" || !mount.labels) return mount;
  // If the call is killed between an unnamed volume and its container, the next one finds the volume by this.
  if (mount.name === undefined) return { ...mount, labels: { ...mount.labels, [CALL_LABEL]: callId } };
  const { labels, ...unlabelled } = mount;
  // Not cancellable, or the volume could appear after its removal.
  await provider.volumes.create({ name: mount.name, labels }, {});
  return unlabelled;
}

export function createdBy({
  provider,
  callId,
}: Pick<Run, "provider" | "callId">): Promise<ContainerSummary[]> {
  return provider.containers.list({ [CALL_LABEL]: callId }, {});
}

/** Removes every container that the call made. It cannot be cancelled. */
export async function removeCreated(call: Pick<Run, "provider" | "callId">): Promise<void> {
  await removeContainers(call.provider, await createdBy(call), {});
}

/** Removes the cluster that a call was making. Without `record`, it reads a node's. It cannot be cancelled. */
export async function undoNewCluster(
  context: Context,
  { callId, record: known }: { readonly callId: string; readonly record?: ClusterRecord },
): Promise<void> {
  const { provider, cluster } = context;
  const made = await createdBy({ provider, callId });
  const nodes = await listContainers(provider, cluster.name, {});
  const own = nodes.filter(({ container }) => made.some(({ id }) => id === container.id));
  const record = own.length > 0 ? (known ?? (await recordIfReadable(own, {}))) : undefined;
  if (record) await tearDownAddons(context.uncancellable(), record);
  await removeContainers(provider, made, {});
  // Any other node, a pruned one too, belongs to another call, and so does all else under the cluster's name.
  if (own.length < nodes.length || (await prunedContainers(provider, cluster.name, {})).length > 0) return;
  const network = known ? networkName(known.config) : own[0]?.network.name;
  await removeOwned(provider, { cluster: cluster.name, network }, {});
}
