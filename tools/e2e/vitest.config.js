import { defineConfig } from "vitest/config";
import { fromSource } from "../../vitest.config.js";

export default defineConfig({
  ...fromSource,
  test: {
    include: ["test/**/*.test.ts"],
    // Clusters compete for the machine, and some tests look at everything on an engine.
    fileParallelism: false,
    maxConcurrency: 8,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // The imported `expect` has one count for all running tests, so a concurrent test takes its context's.
    expect: { requireAssertions: true },
    reporters: ["verbose"],
  },
});
