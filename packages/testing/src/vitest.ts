import { basename } from "node:path";
import { KindredError } from "@kindred/core";
import { afterAll, beforeAll, beforeEach, test, type TestAPI } from "vitest";
import { acquire } from "./clusters.ts";
import { runOfVitest } from "./test-run.ts";
import type { TestCluster, TestClusterOptions } from "./types.ts";

/** The first create may have to pull the node image. The tests' own timeouts do not count these hooks. */
const HOOK_TIMEOUT_MS = 20 * 60_000;

export interface ClusterTestOptions extends TestClusterOptions {
  /** Whether each test gets a clean cluster, as by default, or only each file. */
  readonly reset?: "test" | "file";
}

/**
 * Call it at the top of a test file. It gives vitest's `test` with a `cluster` fixture, and points `KUBECONFIG`
 * at that cluster while the file runs.
 */
export function clusterTest(options: ClusterTestOptions = {}): TestAPI<{ cluster: TestCluster }> {
  const { reset = "test" } = options;
  let acquired: TestCluster | undefined;
  let isUsed = false;
  const usersKubeconfig = process.env["KUBECONFIG"];
  const current = (): TestCluster => {
    if (acquired) return acquired;
    throw new KindredError("INVALID_ARGUMENT", "clusterTest() was called for another file", {
      remedy: "Call it at the top of each test file, and share its options.",
    });
  };

  beforeAll(async () => {
    acquired = await acquire(options, runOfVitest(), (path) => (process.env["KUBECONFIG"] = path));
  }, HOOK_TIMEOUT_MS);

  beforeEach(async ({ task, onTestFailed }) => {
    if (reset === "test" && task.concurrent) {
      throw new KindredError("INVALID_ARGUMENT", "a concurrent test would be rewound by the one beside it", {
        remedy: 'Pass `reset: "file"` to clusterTest(), or run the tests one at a time.',
      });
    }
    const cluster = current();
    onTestFailed(async () => {
      const path = await cluster.keepLogs(`${basename(task.file.name)} ${task.fullTestName}`);
      console.error(`The logs of cluster "${cluster.name}" are in ${path}`);
    }, HOOK_TIMEOUT_MS);
    if (reset === "test" && isUsed) await cluster.reset();
    isUsed = true;
  }, HOOK_TIMEOUT_MS);

  afterAll(async () => {
    if (usersKubeconfig === undefined) delete process.env["KUBECONFIG"];
    else process.env["KUBECONFIG"] = usersKubeconfig;
    await acquired?.release();
    acquired = undefined;
  });

  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  return test.extend<{ cluster: TestCluster }>({ cluster: ({}, use) => use(current()) });
}
