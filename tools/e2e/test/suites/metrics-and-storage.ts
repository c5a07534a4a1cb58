// --metrics and --shared-storage through a cluster's life. They share one cluster, since that takes most of the time.
import { expect, test } from "vitest";
import { BUSYBOX_IMAGE, engineContents, eventually, scratchDirectory, useCluster } from "../../src/index.ts";
import { inNode, namesOf, sleeper } from "../../src/cluster-checks.ts";
import { expectMeasured } from "../../src/metrics.ts";
import { inWriter, sharedClaim, volumeOf, writerOn } from "../../src/shared-storage.ts";

const NODES = ["control-plane", "worker"];

/** The tests go on from each other, and the last deletes the cluster. */
export function metricsAndStorage(provider: string): void {
  const cluster = useCluster({
    name: "work",
    provider,
    args: ["--workers", "1", "--metrics", "--shared-storage"],
    env: { XDG_DATA_HOME: scratchDirectory() },
  });
  const folders = async () => (await inNode(cluster, "worker", "ls /shared-storage")).split("\n");
  const sharedVolumes = async () =>
    (await engineContents(provider)).volumes.filter((name) => name.includes("shared-storage"));
  const expectFiles = async (node = "worker") =>
    expect(await inWriter(cluster, node, "cat *")).toBe("control-plane\nworker");

  test("kubectl top has every node, and no certificate goes unchecked", async () => {
    await expectMeasured(cluster, NODES);
    const objects = ["deployment/metrics-server", "apiservice/v1beta1.metrics.k8s.io"];
    expect(JSON.stringify(await cluster.get("--namespace=kube-system", ...objects))).not.toMatch(/insecure/i);
    const { stdout } = await cluster.kindred(["status"]);
    expect(stdout).toContain("healthy");
  });

  test("pods on two nodes write one volume", async () => {
    await cluster.apply(sharedClaim("files"), ...NODES.map((node) => writerOn(cluster, node)));
    for (const node of NODES) await inWriter(cluster, node, `echo ${node} > ${node}`);
    for (const node of NODES) await expectFiles(node);
  });

  test("a claim is enlarged", async () => {
    await cluster.kubectl([
      "patch",
      "pvc",
      "files",
      '--patch={"spec":{"resources":{"requests":{"storage":"5Gi"}}}}',
    ]);
    await eventually(async () =>
      expect(await cluster.get("pvc", "files")).toMatchObject({ status: { capacity: { storage: "5Gi" } } }),
    );
  });

  test("a rewind puts back changed files and a deleted claim, and removes a new one", async () => {
    await cluster.apply(sharedClaim("idle"));
    const idle = await volumeOf(cluster, "idle");
    await inNode(cluster, "worker", `echo idle > /shared-storage/${idle}/note`);
    await cluster.kindred(["create", "checkpoint", "first"]);
    const saved = await folders();
    expect(await inNode(cluster, "worker", "find /var/lib/kindred -name note")).toBe("");

    // This writer would undo the rewind if it outlived it.
    await inWriter(
      cluster,
      "worker",
      "rm control-plane; (while :; do echo x > worker; sleep 0.1; done) >/dev/null 2>&1 &",
    );
    await cluster.apply(sharedClaim("new"));
    await volumeOf(cluster, "new");
    await cluster.kubectl(["delete", "pvc", "idle"]);
    await eventually(async () => expect(await folders()).not.toContain(idle));

    await cluster.kindred(["rewind", "cluster"]);
    for (const node of NODES) await expectFiles(node);
    expect(await folders()).toEqual(saved);
    expect(await inNode(cluster, "worker", `cat /shared-storage/${idle}/note`)).toBe("idle");
    expect(await namesOf(cluster, "pvc")).toEqual(["files", "idle"]);
    await expectMeasured(cluster, NODES);
  });

  test("a restore puts the files back in a volume of its own, and the old one goes", async () => {
    const [old] = await sharedVolumes();
    await cluster.kindred(["create", "snapshot", "written"]);
    await inWriter(cluster, "worker", "rm worker; echo later > later");
    await cluster.kindred(["create", "cluster", "--from-snapshot", "written", "--replace", "--ready"]);
    await expectMeasured(cluster, NODES);
    await expectFiles();
    expect(await sharedVolumes()).toEqual([expect.not.stringContaining(old)]);
  });

  test("a new node has the files and is measured, and it can be deleted", async () => {
    await cluster.kindred(["create", "node", "--ready"]);
    await expectMeasured(cluster, [...NODES, "worker2"]);
    await cluster.apply(writerOn(cluster, "worker2"));
    await expectFiles("worker2");
    await cluster.kindred(["delete", "node", "work-worker2"]);
    await cluster.kubectl(["delete", "deployment", "worker2"]);
    await expectFiles();
  });

  test("both outlast a stop and a prune", async () => {
    await cluster.kindred(["stop", "cluster"]);
    await cluster.engine(["system", "prune", "--force"]);
    await cluster.kindred(["start", "cluster", "--ready"]);
    await expectMeasured(cluster, NODES);
    await expectFiles();
    await cluster.apply(sharedClaim("after"));
    const after = await volumeOf(cluster, "after");
    expect(await folders()).toContain(after);
  });

  test("an autoscaler adds a pod under load", async () => {
    const resources = { requests: { cpu: "10m" }, limits: { cpu: "50m" } };
    const command = ["sh", "-c", "trap exit TERM; while :; do :; done"];
    const container = {
      name: "main",
      image: BUSYBOX_IMAGE,
      imagePullPolicy: "IfNotPresent",
      command,
      resources,
    };
    await cluster.apply(sleeper("busy", { containers: [container] }));
    await cluster.kubectl(["autoscale", "deployment", "busy", "--max=2"]);
    await eventually(async () =>
      expect(await cluster.get("deployment", "busy")).toMatchObject({ status: { readyReplicas: 2 } }),
    );
    await cluster.kubectl(["delete", "hpa,deployment", "busy"]);
  });

  test("a claim for a block device is told why it stays Pending", async () => {
    await cluster.apply(sharedClaim("block", { volumeMode: "Block" }));
    await eventually(async () =>
      expect((await cluster.kubectl(["describe", "pvc", "block"])).stdout).toContain(
        "Shared storage does not support volumeMode Block",
      ),
    );
  });

  test("the files go with the cluster", async () => {
    await cluster.delete();
    expect(await sharedVolumes()).toEqual([]);
  });
}
