import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readRecord } from "../../src/kernel/cluster/record.ts";
import { planNodeContainer } from "../../src/plan/containers.ts";
import { parseManifest } from "../../src/features/snapshots/store/manifest.ts";
import { configOfNode } from "../../src/plan/nodes.ts";

// These files are as a real cluster left them. Never edit them: a new format gets a folder of its own.
const stored = (file) => readFileSync(new URL(file, import.meta.url));

function expectUsable(record) {
  const node = configOfNode(record.config.cluster, { name: "kind-control-plane", role: "control-plane" });
  expect(planNodeContainer(record, node)).toMatchObject({
    name: "kind-control-plane",
    image: "lab.test/node:v1.34.3",
  });
  expect(record.config.cluster.containerdConfigPatches.join()).toContain("restrict_oom_score_adj");
}

test("a snapshot's manifest in format 1 opens", () => {
  const manifest = parseManifest("seeded", stored("v1/manifest.json").toString());
  expect(manifest).toMatchObject({ provider: "docker", nodes: [{ sizeBytes: 508_952_576 }] });
  expectUsable(manifest.record);
});

test("a cluster's record in format 1 opens", async () => {
  expectUsable(await readRecord({ readFile: async () => stored("v1/kindred.json") }, {}));
});
