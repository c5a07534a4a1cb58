// For LAB_HOST=rootless. The one test in a guest that every run makes, so it is kept short.
import { expect, test } from "vitest";
import { createCluster } from "../../src/cluster.ts";

test("an ordinary user creates a cluster on rootless podman and cgroup v2", async () => {
  await using cluster = await createCluster({ name: "rootless", provider: "podman" });
  const inNode = async (...argv) =>
    (await cluster.engine(["exec", "rootless-control-plane", ...argv])).stdout;

  expect(await inNode("cat", "/proc/self/uid_map")).toMatch(/^ *0 +1000 +1\n/);
  expect(await inNode("stat", "--file-system", "--format=%T", "/sys/fs/cgroup")).toBe("cgroup2fs");
  const { status } = await cluster.get("deployment", "coredns", "--namespace=kube-system");
  expect(status.readyReplicas).toBeGreaterThan(0);
});
