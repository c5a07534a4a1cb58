import type { StepContext } from "../../../base/steps/runner.ts";
import type { Call } from "../../run/call.ts";
import { remakePrunedNetwork } from "../../remake/network.ts";
import { stopStep } from "../../power/stop-nodes.ts";
import type { Members } from "../../cluster/members.ts";
import { noteOf } from "../../cluster/notes.ts";
import { reservedAddresses } from "../../network/address-label.ts";
import type { NodeHandle } from "../../node/handle.ts";
import { reattach } from "../../node/start.ts";

/** Makes the cluster's network again if it was pruned, and puts back those of `starting` that were taken off it. */
export async function mendNetwork(
  call: Call,
  { members, starting }: { readonly members: Members; readonly starting: readonly NodeHandle[] },
  context: StepContext,
): Promise<void> {
  const { provider, cluster } = call;
  // A node that has no fixed address, and is on no network, does not know which one was its own.
  const witness =
    members.nodes.find(({ container }) => container.networks.length > 0) ?? members.controlPlane;
  const note = noteOf(cluster.name, witness.container);
  await remakePrunedNetwork({ ...call, ...context }, note);

  const network = { name: note.network };
  // Users may attach nodes to further networks, so without a fixed address only the lack of any is sure.
  const cutOff = starting.filter(({ container: { networks, labels } }) =>
    reservedAddresses(labels) ? !networks.some(({ name }) => name === network.name) : networks.length === 0,
  );
  if (cutOff.length === 0 || !provider.containers.reattach) return;
  // A node's routes and its resolver's rules went with its interface, and only a boot sets them up.
  await stopStep(call, { title: "", containers: cutOff, isWholeCluster: false }).run?.(context);
  for (const { name, container } of cutOff) {
    context.emit({ type: "info", message: `Node "${name}" is put back on network "${network.name}".` });
    await reattach(provider, { container, network }, context);
  }
}
