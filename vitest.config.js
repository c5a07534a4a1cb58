import process from "node:process";
import { defineConfig } from "vitest/config";
import { isEmbedded, moduleOf } from "./tools/build/embedded.js";
import { skippingWhatCannotRun } from "./tools/build/skipped-tests.js";

/** Workspace packages resolve to their source, so tests never run against a stale build. */
export const fromSource = {
  ssr: { resolve: { conditions: ["@kindred/source", "node"] } },
  plugins: [{ name: "embedded", transform: (text, path) => (isEmbedded(path) ? moduleOf(text) : undefined) }],
};

export default defineConfig({
  ...fromSource,
  plugins: [...fromSource.plugins, skippingWhatCannotRun(process.platform)],
  test: {
    include: ["{packages,apps,examples}/*/test/**/*.test.ts", "tools/{bench,conformance}/test/**/*.test.ts"],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    // Only a guard against hangs: no test asserts a speed.
    testTimeout: 60_000,
  },
});
