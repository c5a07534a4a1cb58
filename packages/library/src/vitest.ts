import * as fixture from "@kindred/testing/vitest";
import { withOurAddons } from "./addons.ts";
import type { Typed } from "./typed.ts";

export type ClusterTestOptions = Typed<fixture.ClusterTestOptions>;

/** Call it at the top of a test file. It gives vitest's `test` with a `cluster` fixture. */
export function clusterTest(options: ClusterTestOptions = {}): ReturnType<typeof fixture.clusterTest> {
  return fixture.clusterTest({ ...options, addons: withOurAddons(options.addons) });
}
