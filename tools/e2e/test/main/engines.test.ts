import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { describeEngineCluster } from "../../src/engine-cluster.ts";
import { kind, lines } from "../../src/index.ts";
import { transport } from "../../src/transports.ts";

describeEngineCluster(transport("podman", "CLI"), (cluster) => {
  test("has a kubeconfig whose host can be dialled and is in the certificate", async () => {
    const [{ cluster: entry }] = parse(readFileSync(cluster.kubeconfig, "utf8")).clusters;
    expect(entry.server).toMatch(/^https:\/\/127\.0\.0\.1:\d+$/);
    expect(entry["insecure-skip-tls-verify"]).toBeUndefined();
    expect((await cluster.kubectl(["get", "--raw", "/readyz"])).stdout).toBe("ok");
  });

  test("has nodes without a process limit", async () => {
    const [node] = JSON.parse((await cluster.engine(["inspect", `${cluster.name}-worker`])).stdout);
    const limit = readFileSync(`/sys/fs/cgroup/pids${node.State.CgroupPath}/pids.max`, "utf8");
    expect(limit.trim()).toBe("max");
  });

  test("is listed by kind", async () => {
    const env = { KIND_EXPERIMENTAL_PROVIDER: "podman" };
    expect(lines(await kind(["get", "clusters"], { env }))).toEqual([cluster.name]);
    expect(lines(await kind(["get", "nodes", "--name", cluster.name], { env })).sort()).toEqual([
      `${cluster.name}-control-plane`,
      `${cluster.name}-worker`,
    ]);
  });
});

describeEngineCluster(transport("nerdctl", "CLI"));
