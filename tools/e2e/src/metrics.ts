import { expect } from "vitest";
import type { TestCluster } from "./cluster.ts";
import { lines } from "./programs.ts";

/** Asserts at once that discovery works, and that `kubectl top nodes` has figures for these nodes and no others. */
export async function expectMeasured(cluster: TestCluster, nodes: readonly string[]): Promise<void> {
  const top = lines(await cluster.kubectl(["top", "nodes", "--no-headers"]));
  const measured = top.flatMap((line) => /^(\S+) +\d+m /.exec(line)?.[1] ?? []);
  expect(measured.sort()).toEqual(nodes.map((node) => `${cluster.name}-${node}`));
  expect((await cluster.kubectl(["api-resources"])).stdout).toContain("NodeMetrics");
}
