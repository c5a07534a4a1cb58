import type { ClusterRecord } from "../../contract/cluster.ts";
import { networkName } from "../../contract/names.ts";
import type { HookScope } from "../context/addons.ts";
import { listContainers } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import { removeAddons, removeContainers, removeOwned } from "./teardown.ts";
import { createdBy } from "./placement.ts";

/** Removes the cluster that a call was making. It cannot be cancelled. */
export async function undoNewCluster(
  call: Omit<HookScope, "record"> & { readonly callId: string },
  known?: ClusterRecord,
): Promise<void> {
  const { provider, cluster } = call;
  const made = await createdBy(call);
  const nodes = await listContainers(provider, cluster.name, {});
  const own = nodes.filter(({ container }) => made.some(({ id }) => id === container.id));
  const record = own.length > 0 ? (known ?? (await recordIfReadable(own, {}))) : undefined;
  if (record) await removeAddons({ ...call, signal: undefined, record });
  await removeContainers(provider, made, {});
  // Any other node, a pruned one too, belongs to another call, and so does all else under the cluster's name.
  if (own.length < nodes.length || (await prunedContainers(provider, cluster.name, {})).length > 0) return;
  await removeOwned(
    provider,
    { cluster: cluster.name, network: known ? networkName(known.config) : own[0]?.network.name },
    {},
  );
}
