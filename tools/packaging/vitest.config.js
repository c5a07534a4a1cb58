import process from "node:process";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    maxWorkers: 2,
    include: ["test/*.test.ts", ...(process.env.INSTALL_TESTS_FULL ? ["test/full/*.test.ts"] : [])],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true },
  },
});
