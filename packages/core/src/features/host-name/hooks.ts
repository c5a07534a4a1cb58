// Nodes and pods reach the host by one name, on every engine.
import type { Hooks } from "../../kernel/context/context.ts";
import { withHostAddress, withHostName } from "./corefile.ts";
import { hostNameFiles, nameHostInNodes, readHostAddress } from "./nodes.ts";

export const hostNameHooks: Hooks = {
  nodeFiles: hostNameFiles,
  nodesAdded: nameHostInNodes,
  // The host may have another address than when the nodes last ran.
  nodesStarted: nameHostInNodes,

  async apiStarted(run, { members, api }, { timeoutMs }) {
    const { waitFor } = await import("../../kernel/kubernetes/readiness.ts");
    const { corefileEdits, updateCorefile } = await import("../../kernel/provision/corefile.ts");
    const edit = await corefileEdits(run, { controlPlane: members.controlPlane, isNew: false });
    const update = (signal: AbortSignal): Promise<undefined> =>
      updateCorefile(run.until(signal), api, edit).then(() => undefined);
    await waitFor([update], { signal: run.signal, timeoutMs });
  },

  async editCorefile(context, { controlPlane, isNew }) {
    const address = await readHostAddress(controlPlane, context);
    // A user who has taken the name out is left without it.
    const edit = isNew ? withHostName : withHostAddress;
    return address === undefined ? undefined : (corefile) => edit(corefile, address);
  },
};
