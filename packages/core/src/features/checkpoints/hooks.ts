import type { Hooks } from "../../kernel/context/context.ts";

export const checkpointHooks: Hooks = {
  check: async (context, { controlPlane }) =>
    (await import("./store/store.ts")).checkRewind(context.cluster.name, controlPlane, context),

  async checkpointNames(context, { controlPlane }, record) {
    const { isOutdated, readManifests } = await import("./store/store.ts");
    const manifests = await readManifests(controlPlane, context);
    return manifests.flatMap((each) => ("problem" in each || isOutdated(each, record) ? [] : each.name));
  },
};
