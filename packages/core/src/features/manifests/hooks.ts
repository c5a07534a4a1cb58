// A new cluster gets the objects in the config's `manifests`.
import type { Hooks } from "../../kernel/context/context.ts";

export const manifestHooks: Hooks = {
  async prepareCreate({ scope, signal }, { extensions }) {
    if (!extensions.manifests?.length) return undefined;
    const { readManifests } = await import("./read.ts");
    const { convertManifests } = await import("../../kernel/manifests/convert.ts");
    const sources = await readManifests(extensions.manifests, { env: scope.env, signal });
    return {
      finish: (run, { members, api }) =>
        run.step("Applying manifests", async (run) =>
          api.applyManifests(await convertManifests(members.controlPlane, sources, run), run),
        ),
    };
  },
};
