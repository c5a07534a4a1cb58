// A cluster outlives its containers and its network.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { engineContents, kind, kindred, scratchDirectory, useCluster } from "../../src/index.ts";
import { addressesOf, inKeeper, inNode, startKeeper, stateOf } from "../../src/cluster-checks.ts";

/** The tests go on from each other, and the last deletes the cluster. */
export function prunes(provider) {
  const folder = scratchDirectory();
  const extraMounts = [{ hostPath: folder, containerPath: "/host", readOnly: true }];
  const cluster = useCluster({
    name: "pruned",
    provider,
    config: { nodes: [{ role: "control-plane", extraMounts }] },
  });
  const NODE = "pruned-control-plane";
  const onNode = (script) => inNode(cluster, "control-plane", script);
  const prune = async () => {
    await cluster.engine(["system", "prune", "--force"]);
    expect((await engineContents(provider)).containers).toEqual([]);
  };

  test("start brings back a pruned cluster, with its data, files, addresses and ports", async () => {
    writeFileSync(join(folder, "file"), "theirs");
    await startKeeper(cluster);
    await inKeeper(cluster, "echo kept > /data/note");
    await cluster.kindred(["create", "port", "18443:6443"]);
    const before = [await addressesOf(cluster, ["control-plane"]), readFileSync(cluster.kubeconfig, "utf8")];
    await onNode("echo mine > /etc/mine");
    await cluster.kindred(["stop", "cluster"]);
    await prune();
    expect(await stateOf(cluster)).toBe("stopped");
    await expect(cluster.create()).rejects.toThrow("kindred start cluster --name pruned");

    await cluster.kindred(["start", "cluster", "--ready"]);
    expect([await addressesOf(cluster, ["control-plane"]), readFileSync(cluster.kubeconfig, "utf8")]).toEqual(
      before,
    );
    expect(await inKeeper(cluster, "cat /data/note")).toBe("kept");
    expect(await onNode("cat /etc/mine /host/file")).toBe("mine\ntheirs");
    expect((await cluster.kubectl(["get", "--raw=/livez", "--server=https://127.0.0.1:18443"])).stdout).toBe(
      "ok",
    );
  });

  test("start puts a node back on its network", async () => {
    const before = await addressesOf(cluster, ["control-plane"]);
    await cluster.engine(["network", "disconnect", "kind", NODE]);
    await cluster.kindred(["start", "cluster"]);
    expect(await addressesOf(cluster, ["control-plane"])).toEqual(before);
    expect(await cluster.get("deployment", "keeper")).toMatchObject({ kind: "Deployment" });
  });

  test("a cluster that the engine stopped comes back too, with what its node wrote last", async () => {
    await cluster.kindred(["delete", "port", "18443"]);
    await onNode("echo later > /etc/mine");
    await cluster.engine(["stop", "--time=3", NODE]);
    await prune();
    await cluster.kindred(["start", "cluster"]);
    expect(await onNode("cat /etc/mine")).toBe("later");
    expect(await cluster.get("deployment", "keeper")).toMatchObject({ kind: "Deployment" });
    expect((await engineContents(provider)).containers).toEqual([NODE]);
  });

  test("kind's delete then leaves nothing but an empty note", async () => {
    const env = { ...cluster.env, KIND_EXPERIMENTAL_PROVIDER: provider };
    await kind(["delete", "cluster", "--name", cluster.name], { env });
    const { containers, volumes } = await engineContents(provider);
    expect([containers, volumes.filter((name) => !name.startsWith("kindred-note-"))]).toEqual([[], []]);
    expect((await kindred(["get", "clusters"], { env })).stdout).toBe("");
  });
}
