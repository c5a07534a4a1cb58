import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["e2e/*.test.js"],
    globalSetup: "e2e/teardown.js",
    // Each worker has a cluster of its own.
    maxWorkers: 2,
    testTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 200 } },
  },
});
