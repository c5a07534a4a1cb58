import type { Addon } from "@kindred/core";
import { KEY, schema, type Settings } from "./settings.ts";

const addon: Addon<Settings> = {
  key: KEY,
  schema,
  flags: [
    {
      usage: "--metrics",
      description: "run metrics-server, for `kubectl top` and autoscalers",
      settings: () => ({}),
    },
  ],

  needs: ({ settings }) => ({ images: [settings.image] }),
  prepare: async () => (await import("./certificates.ts")).signingFiles(),
  checkNode: async (node, context) => (await import("./certificates.ts")).adoptKubelet(node, context),
  steps: [
    {
      id: "install",
      title: "Installing metrics-server",
      needs: ["api"],
      run: async (context) => (await import("./install.ts")).install(context),
    },
    {
      id: "register",
      title: "Registering the metrics API",
      needs: ["install", "nodes"],
      run: async (context) => (await import("./install.ts")).register(context),
    },
  ],
  uninstall: async (context) => (await import("./install.ts")).unregister(context),
  start: async (context) => (await import("./health.ts")).untilServedAgain(context),
  ready: async (context) => (await import("./health.ts")).untilAllMeasured(context),
  check: async (context) => (await import("./health.ts")).check(context),
};

/** The addon behind the `metrics` key of the Extensions document. */
export default function metrics(): Addon {
  return addon;
}
