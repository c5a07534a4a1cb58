import { describe, expect, test } from "vitest";
import { startDatabase } from "../../src/databases.ts";
import {
  engineContents,
  eventually,
  KINDRED_BIN,
  program,
  scratchDirectory,
  useCluster,
} from "../../src/index.ts";
import { inNode, namesOf } from "../../src/cluster-checks.ts";

describe.each(["docker", "podman", "nerdctl"])("a cluster with its etcd in memory, on %s", (provider) => {
  const cluster = useCluster({
    name: "memory",
    provider,
    env: { XDG_DATA_HOME: scratchDirectory() },
    config: { kubeadmConfigPatches: ["kind: ClusterConfiguration\netcd: { local: { dataDir: /run/etcd } }"] },
  });
  const replace = ["create", "cluster", "--from-snapshot", "base", "--replace"];

  test("is left with no command of a shell that has gone", async () => {
    const args = [
      "-c",
      '"$0" "$1" shell --name "$2" -- yes | head -n 1',
      process.execPath,
      KINDRED_BIN,
      cluster.name,
    ];
    expect((await program("sh")(args, { env: cluster.env })).stdout).toBe("y");
    await eventually(() => inNode(cluster, "control-plane", "! pgrep -x yes"));
  });

  test("comes back from a restore that fails, and gives way to one that succeeds", async () => {
    await cluster.kubectl(["create", "configmap", "earlier"]);
    await cluster.kindred(["create", "snapshot", "base"]);
    await cluster.kubectl(["create", "configmap", "later"]);
    const before = await engineContents(provider);

    const failed = await cluster.kindred([...replace, "--boot-timeout", "1ms"], { reject: false });
    expect(failed.stderr).toContain("did not boot");
    expect(await namesOf(cluster, "configmaps"), failed.stderr).toContain("later");
    expect(await engineContents(provider)).toEqual(before);

    await cluster.kindred([...replace, "--ready"]);
    expect(await namesOf(cluster, "configmaps")).toEqual(["earlier", "kube-root-ca.crt"]);
    const after = await engineContents(provider);
    expect([after.containers, after.volumes.length]).toEqual([before.containers, before.volumes.length]);
  });

  test("gives a StatefulSet a new volume once its node is deleted by force", async () => {
    const { stdout: worker } = await cluster.kindred(["create", "node", "--ready"]);
    const database = await startDatabase(cluster, worker);
    await database.run("touch /data/rows");
    const [lost] = await namesOf(cluster, "persistentvolumes");

    expect((await cluster.kindred(["delete", "node", worker, "--force"])).stderr).toContain(
      "default/data-db-0",
    );
    expect(await namesOf(cluster, "persistentvolumes")).not.toContain(lost);
    expect(await database.run("ls /data")).toBe("");
  });
});
