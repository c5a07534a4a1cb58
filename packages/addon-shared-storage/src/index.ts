import type { Addon } from "@kindred/core";
import { z } from "zod";
import { KEY, ROOT } from "./names.ts";

const addon: Addon<boolean> = {
  key: KEY,
  schema: z
    .boolean({ error: "must be true or false" })
    .describe("The StorageClass `shared`, whose volumes pods on all nodes can write."),
  flags: [
    {
      usage: "--shared-storage",
      description: "add the StorageClass `shared`, for ReadWriteMany claims",
      settings: () => true,
    },
  ],

  configure: () => ({ sharedVolumes: [ROOT] }),
  prepare: async ({ config }) => (await import("./provisioner.ts")).provisionerFiles(config.name),
  checkNode: async (node, context) => (await import("./provisioner.ts")).startProvisioner(node, context),
  steps: [
    {
      id: "install",
      title: "Adding shared storage",
      needs: ["api"],
      run: async (context) => (await import("./objects.ts")).addClass(context),
    },
  ],
  check: async (context) => (await import("./provisioner.ts")).checkProvisioner(context),
  losses: async (context) => (context.next ? [] : (await import("./objects.ts")).describeData(context)),
  async uninstall(context) {
    await (await import("./provisioner.ts")).stopProvisioner(context);
    await (await import("./objects.ts")).deleteVolumes(context);
  },
};

/** The addon behind the `sharedStorage` key of the Extensions document. */
export default function sharedStorage(): Addon {
  return addon;
}
