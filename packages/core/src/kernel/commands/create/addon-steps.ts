import type { Step } from "../../../base/steps/runner.ts";
import { addonContext } from "../../context/addons.ts";
import { activeAddons } from "../../../plan/addons.ts";
import type { Creation } from "./creation.ts";

const MILESTONES = new Set(["network", "api", "nodes"]);

export function addonSteps(creation: Creation): Step[] {
  return activeAddons(creation.scope.addons, creation.config).flatMap((active) => {
    const qualify = (id: string): string => (MILESTONES.has(id) ? id : `${active.addon.key}:${id}`);
    return (active.addon.steps ?? []).map((step): Step => ({
      id: `${active.addon.key}:${step.id}`,
      title: step.title,
      needs: ["network", ...step.needs.map(qualify)],
      run: (context) =>
        step.run(addonContext(active, { ...creation.setup.value, ...context, onUndo: context.onRollback })),
    }));
  });
}
