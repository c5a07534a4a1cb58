// The two ends of a cluster that a restore has set aside. The call itself or, if that was killed, the next one
// brings it to one of them. Neither can be cancelled.
import { CALL_LABEL } from "../../contract/names.ts";
import { forEachAddon } from "../context/addons.ts";
import { listContainers } from "../cluster/members.ts";
import { recordIfReadable } from "../cluster/record.ts";
import { listSetAside, originalName } from "../cluster/set-aside.ts";
import { removeCreated } from "../provision/containers.ts";
import { removeContainers, removeSharedVolumes } from "../provision/teardown.ts";
import type { Context } from "../context/context.ts";

/** Removes what a call has restored, and gives the old containers their names again. They stay stopped. */
export async function putBackReplaced(context: Context, callId: string): Promise<void> {
  const { provider, cluster } = context;
  const nodes = await listContainers(provider, cluster.name, {});
  const restored = nodes.filter(({ container }) => container.labels[CALL_LABEL] === callId);
  const record = await recordIfReadable(restored, {});
  // Addons are stopped and not removed, since they know both clusters by one name.
  if (record)
    await forEachAddon(context.uncancellable(), record, (addon, given) => addon.stop?.(given), {
      couldNot: "stop",
    });
  await removeCreated({ provider, callId });
  await removeSharedVolumes(provider, ({ labels }) => labels[CALL_LABEL] === callId);
  for (const container of await listSetAside(provider, cluster.name, {}))
    await provider.containers.rename?.(container.id, originalName(container), {});
}

export async function removeReplaced({ provider, cluster }: Context): Promise<void> {
  const containers = await listSetAside(provider, cluster.name, {});
  // kind labels a node's volume with the name that the node had.
  const named = containers.map((each) =>
    CALL_LABEL in each.labels ? each : { ...each, name: originalName(each) },
  );
  const ids = containers.map(({ id }) => id);
  const mounted =
    ids.length > 0 ? (await provider.containers.inspect(ids, {})).flatMap(({ volumes }) => volumes) : [];
  await removeContainers(provider, named, {});
  await removeSharedVolumes(provider, ({ name }) => mounted.some((volume) => volume.name === name));
}
