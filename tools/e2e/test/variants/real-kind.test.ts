// Shows that the lab's image keeps the contract of kindest/node, rather than just suiting kindred.
import { expect, test } from "vitest";
import { kind, RESOLVE_KUBERNETES, testCluster } from "../../src/index.ts";

const { LAB_KUBERNETES, LAB_KIND_CONFIG } = process.env;

test(`the real kind boots the lab's image of Kubernetes ${LAB_KUBERNETES}`, async () => {
  await using cluster = testCluster({ name: "by-kind" });
  const create = ["create", "cluster", "--name", cluster.name, "--config", LAB_KIND_CONFIG];
  await kind(create, { env: cluster.env });
  await cluster.kubectl(["rollout", "status", "deployment/coredns", "-n", "kube-system", "--timeout=180s"]);
  const { status } = await cluster.get("node", "by-kind-control-plane");
  expect(status.nodeInfo.kubeletVersion).toContain(`v${LAB_KUBERNETES}.`);
  expect(await cluster.runPod(RESOLVE_KUBERNETES)).toContain("10.96.0.1");
});
