import type { Context, Hooks } from "../../kernel/context/context.ts";
import { mayBePartitioned } from "./marker.ts";
import type * as OtherCommands from "./other-commands.ts";

export const partitionHooks: Hooks = {
  async nodesAdded(run, { nodes }) {
    if (run.command !== "create cluster") await (await ifPartitioned(run))?.placeNewNodes(run, nodes);
  },
  nodesStarted: async (run, { nodes }) => (await ifPartitioned(run))?.followStart(run, nodes),
  // `nodesStarted` is not called for a cluster that kind made.
  startEnding: async (run, nodes) => (await ifPartitioned(run))?.followStart(run, nodes),
  nodeRemoving: async (run, event) => (await ifPartitioned(run))?.prepareRemoval(run, event),
  nodeRemoved: async (run, name) => (await ifPartitioned(run))?.forgetNode(run, name),
  rewinding: async (run, members) => (await ifPartitioned(run))?.healForRewind(run, members),

  async prepareUpdate(context, { live }) {
    await (await ifPartitioned(context))?.refuseUpdate(context, live.members);
    return undefined;
  },

  check: async (context, members) => (await ifPartitioned(context))?.checkPartitions(context, members) ?? [],
};

async function ifPartitioned(context: Context): Promise<typeof OtherCommands | undefined> {
  return (await mayBePartitioned(context)) ? import("./other-commands.ts") : undefined;
}
