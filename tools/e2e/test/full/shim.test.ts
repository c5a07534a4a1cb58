import { describe, expect, test } from "vitest";
import { eventually, inLab, testCluster } from "../../src/index.ts";
import { createCalls, installShim } from "../../src/kind-clients.ts";

describe.runIf(inLab)("kind's clients, through the shim (lab only: they use the shared kind network)", () => {
  const cluster = testCluster({ name: "client" });
  const { name, kubeconfig } = cluster;
  const node = `${name}-control-plane`;
  const calls = createCalls(name, kubeconfig);

  test.for(Object.keys(calls))(
    "%s creates, lists and deletes a cluster",
    async (tool, { onTestFinished }) => {
      onTestFinished(() => cluster.delete());
      const kind = await installShim({ KUBECONFIG: kubeconfig, KIND_EXPERIMENTAL_PROVIDER: "docker" });
      const { args, input } = calls[tool];
      const listNodes = async () => (await cluster.kubectl(["get", "nodes", "--output", "name"])).stdout;

      expect((await kind(args, { input })).stdout).toBe("");
      expect((await kind(["get", "clusters"])).stdout).toBe(name);
      expect(await listNodes()).toBe(`node/${node}`);

      if (tool === "Podman Desktop") {
        // It stops and starts the container itself.
        await cluster.engine(["stop", node]);
        expect((await kind(["get", "clusters"])).stdout).toBe(name);
        await cluster.engine(["start", node]);
        expect(await eventually(listNodes)).toBe(`node/${node}`);
      }

      await kind(["delete", "cluster", "--name", name]);
      expect((await kind(["get", "clusters"])).stdout).toBe("");
    },
  );
});
