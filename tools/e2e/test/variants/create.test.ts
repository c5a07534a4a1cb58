import { expect, test } from "vitest";
import { createCluster, RESOLVE_KUBERNETES } from "../../src/index.ts";

const { LAB_KUBERNETES } = process.env;

test(`a cluster of Kubernetes ${LAB_KUBERNETES} resolves names`, async () => {
  await using cluster = await createCluster({ name: "variant" });
  const { status } = await cluster.get("node", "variant-control-plane");
  expect(status.nodeInfo.kubeletVersion).toContain(`v${LAB_KUBERNETES}.`);
  expect(await cluster.runPod(RESOLVE_KUBERNETES)).toContain("10.96.0.1");
});
