// A cluster gets the objects in the config's `manifests`.
import type { ObjectReference } from "../../contract/cluster.ts";
import type { Hooks } from "../../kernel/context/context.ts";

export const manifestHooks: Hooks = {
  async prepareCreate({ scope, signal }, { extensions }) {
    if (!extensions.manifests?.length) return undefined;
    const { readManifests } = await import("./read.ts");
    const { convertManifests } = await import("../../kernel/manifests/convert.ts");
    const { digestOfManifests, writeInventory } = await import("./inventory.ts");
    const sources = await readManifests(extensions.manifests, { env: scope.env, signal });
    return {
      finish: (run, { members, api }) =>
        run.step("Applying manifests", async (run) => {
          const { signal, progress } = run;
          const created: ObjectReference[] = [];
          const manifests = await convertManifests(members.controlPlane, sources, run);
          await api.applyManifests(manifests, { signal, progress, onCreated: (each) => created.push(each) });
          await writeInventory(api, { digest: digestOfManifests(sources), created }, run);
        }),
    };
  },

  async prepareUpdate(context, event) {
    if (!event.from.extensions.manifests && !event.to.extensions.manifests && !event.followsKill)
      return undefined;
    return (await import("./update.ts")).prepareManifests(context, event);
  },
};
