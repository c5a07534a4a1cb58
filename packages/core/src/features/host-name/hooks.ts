// Nodes and pods reach the host by one name, on every engine.
import type { Hooks } from "../../kernel/context/context.ts";
import { withHostAddress, withHostName } from "./corefile.ts";
import { hostNameFiles, nameHostInNodes, readHostAddress } from "./nodes.ts";

export const hostNameHooks: Hooks = {
  nodeFiles: hostNameFiles,
  nodesAdded: nameHostInNodes,
  // The host may have another address than when the nodes last ran.
  nodesStarted: nameHostInNodes,

  async apiStarted(run, live) {
    const { waitFor, readyTimeout } = await import("../../kernel/kubernetes/readiness.ts");
    const { updateCorefile } = await import("../../kernel/provision/corefile.ts");
    const update = (signal: AbortSignal): Promise<undefined> =>
      updateCorefile(run.until(signal), live, { isNew: false }).then(() => undefined);
    await waitFor([update], { signal: run.signal, timeoutMs: readyTimeout({}) });
  },

  async editCorefile(context, { controlPlane, isNew }) {
    const address = await readHostAddress(controlPlane, context);
    // A user who has taken the name out is left without it.
    const edit = isNew ? withHostName : withHostAddress;
    return address === undefined ? undefined : (corefile) => edit(corefile, address);
  },
};
