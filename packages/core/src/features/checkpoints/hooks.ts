import type { Hooks } from "../../kernel/context/context.ts";

export const checkpointHooks: Hooks = {
  check: async (context, { controlPlane }) =>
    (await import("./store/store.ts")).checkRewind(context.cluster.name, controlPlane, context),
};
