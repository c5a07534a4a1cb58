import type { Addon } from "@kindred/core";
import { scaleCommand } from "./command-line.ts";
import { DEFAULT_IMAGE } from "./manifests.ts";
import type { ScaleResult } from "./scale.ts";
import { SETTINGS_KEY, settingsSchema, type SimulatedNodes } from "./settings.ts";

export { scaleSimulatedNodes } from "./scale-simulated-nodes.ts";
export type { ScaleResult, SimulatedNodes };

/** Adds the `simulatedNodes` key to the Extensions document. */
export default function kwok(): Addon<SimulatedNodes> {
  return {
    key: SETTINGS_KEY,
    schema: settingsSchema,
    supportsApiOnly: true,
    commands: [scaleCommand],
    needs: ({ settings }) => ({ podImages: [settings.image ?? DEFAULT_IMAGE] }),
    check: async ({ cluster, signal }) => (await import("./check.ts")).checkController(cluster, { signal }),
    speedUpStart: async (context) => (await import("./leases.ts")).releaseDeadLeases(context),
    update: async (context) => (await import("./update.ts")).update(context),
    uninstall: async (context) => (await import("./update.ts")).removeAllNodes(context),
    objects: async () => (await import("./update.ts")).OBJECTS,
    steps: [
      {
        id: "simulated-nodes",
        title: "Adding simulated nodes",
        needs: ["nodes"],
        async run({ cluster, settings, signal, emit }) {
          const { scale } = await import("./scale.ts");
          await scale(cluster, settings, { signal, onEvent: emit });
        },
      },
    ],
  };
}
