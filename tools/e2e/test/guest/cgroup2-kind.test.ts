import { expect, test } from "vitest";
import { eventually, kind, NODE_IMAGE, RESOLVE_KUBERNETES, testCluster } from "../../src/index.ts";

test("the real kind boots the lab's node image on cgroup v2, with no patch", async () => {
  await using cluster = testCluster({ name: "kind", provider: "docker" });
  await kind(["create", "cluster", "--image", NODE_IMAGE, "--wait", "4m"], { env: cluster.env });
  await cluster.kubectl(["rollout", "status", "deployment/coredns", "--namespace=kube-system"]);
  // kube-proxy learns of CoreDNS a moment after it is ready.
  expect(await eventually(() => cluster.runPod(RESOLVE_KUBERNETES))).toContain("10.96.0.1");
});
