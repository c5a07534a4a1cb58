import type { Cancel } from "../../base/cancel.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { KUBELET_FLAGS, type NodeHandle } from "../node/handle.ts";
import { refitFlags } from "../../plan/kubeadm/reservation.ts";
import { ownSettings } from "../../plan/own-settings.ts";

/** A limited node's allocatable goes by the machine's size, which may have changed while it was stopped. */
export async function refitReservation(provider: Provider, node: NodeHandle, options: Cancel): Promise<void> {
  const { limits } = ownSettings(node.container.labels);
  if (!limits) return;
  const flags = String(await node.readFile(KUBELET_FLAGS, options));
  const content = refitFlags(flags, { limits, machine: await provider.info(options) });
  if (content === flags) return;
  await node.writeFiles([{ path: KUBELET_FLAGS, content }], options);
  await node.run({ argv: ["systemctl", "restart", "--no-block", "kubelet"] }, options);
}
