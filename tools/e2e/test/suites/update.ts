// Each way in which an update changes a cluster, with a database's data checked after it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, test } from "vitest";
import { inNode, namesOf } from "../../src/cluster-checks.ts";
import { startDatabase } from "../../src/databases.ts";
import {
  BUSYBOX_IMAGE,
  configFile,
  eventually,
  program,
  scratchDirectory,
  toYaml,
  useCluster,
} from "../../src/index.ts";
import { privateCa } from "../../src/private-ca.ts";
import { freePort } from "../../src/registries.ts";
import { serve } from "../../src/web-server.ts";

const apiServerFlag = (name, value) =>
  JSON.stringify({ kind: "ClusterConfiguration", apiServer: { extraArgs: { [name]: value } } });

// The engine's proxy hangs up while nothing serves the port, and Node.js 20's first `fetch` then never ends.
const curl = program("curl", "--silent", "--show-error", "--max-time", "5");
// `program` drops a final newline, so curl adds one, and the body stays exact.
const get = async (port) => (await curl(["--write-out", "\\n", `http://127.0.0.1:${port}`])).stdout;

/** One node, which holds a database. Its tests go on from each other. */
function withDatabase(provider) {
  const cluster = useCluster({ name: "changing", provider });
  const NODE = `${cluster.name}-control-plane`;
  let database;
  beforeAll(async () => {
    database = await startDatabase(cluster, NODE);
    await database.run("echo kept > /data/row");
  });
  afterEach(async () => expect(await database.run("cat /data/row")).toBe("kept"));

  const update = (config, extensions, ...args) =>
    cluster.kindred(["update", "cluster", "--config", configFile(config, extensions), ...args]);
  return {
    cluster,
    NODE,
    update,
    onNode: (script) => inNode(cluster, "control-plane", script),
    containerId: async () => (await cluster.engine(["inspect", "--format", "{{.Id}}", NODE])).stdout,
    databaseId: async () => (await cluster.get("pod", "db-0")).status.containerStatuses[0].containerID,
  };
}

function remakes({ cluster, NODE, update, onNode, containerId }) {
  test("a mount, a port, a proxy and a containerd patch come and go with a new container", async () => {
    const [folder, hostPort, before] = [scratchDirectory(), await freePort(), await containerId()];
    writeFileSync(join(folder, "file"), "theirs");
    await serve(cluster, { text: "served", nodePort: 30080 });
    const node = {
      extraMounts: [{ hostPath: folder, containerPath: "/host" }],
      extraPortMappings: [{ containerPort: 30080, hostPort, listenAddress: "127.0.0.1" }],
    };
    const containerdConfigPatches = ['[plugins."io.containerd.grpc.v1.cri"]\nmax_concurrent_downloads = 7'];
    const file = configFile({ nodes: [node], containerdConfigPatches });
    const env = { HTTPS_PROXY: "http://proxy.test:3128", NO_PROXY: "127.0.0.1,localhost" };

    const { stdout } = await cluster.kindred(["update", "cluster", "--config", file], { env });
    expect(stdout).toContain(`extraMounts of ${NODE}: add ${folder} at /host\n    restarts ${NODE}`);
    expect(await containerId()).not.toBe(before);
    expect(await onNode('cat /host/file; echo " $HTTPS_PROXY"')).toBe("theirs http://proxy.test:3128");
    expect(await onNode("containerd config dump")).toContain("max_concurrent_downloads = 7");
    await eventually(async () => expect(await get(hostPort)).toBe("served\n"));
    expect((await cluster.kindred(["update", "cluster", "--config", file], { env })).stdout).toContain(
      "already as asked",
    );

    await update({});
    expect(await onNode('ls /host/file 2>/dev/null || true; echo "$HTTPS_PROXY"')).toBe("");
    expect(await onNode("containerd config dump")).not.toContain("max_concurrent_downloads = 7");
    await expect(get(hostPort)).rejects.toThrow("Failed to connect");
    // Its server ignores SIGTERM, and would hold up each later restart.
    await cluster.kubectl(["delete", "pod", "web", "--grace-period=1"]);
  });
}

function coversFiles({ NODE, update, onNode }) {
  test("a mount over the node's own files needs --force, and none of them reaches the host", async () => {
    const [folder, paths] = [scratchDirectory(), ["/notes", "/tmp/notes", "/lib/notes"]];
    writeFileSync(join(folder, "file"), "theirs");
    for (const path of [...paths, "/tmp/beside"])
      await onNode(`mkdir ${path} && echo mine | tee ${path}/file >${path}/other`);
    // These hold only the image's files, or none.
    const harmless = ["/usr/share/doc", "/etc/containerd/certs.d", "/var/log/notes"];
    const extraMounts = [...paths, ...harmless].map((containerPath) => ({ hostPath: folder, containerPath }));
    const config = { nodes: [{ extraMounts }] };

    const { losses } = JSON.parse((await update(config, {}, "--dry-run", "-o", "json")).stdout);
    expect(losses).toEqual(paths.map((path) => expect.stringContaining(`the files in ${path} of ${NODE}`)));
    await expect(update(config)).rejects.toThrow("the update would lose data");
    expect(await onNode("cat /notes/file")).toBe("mine");

    await update(config, {}, "--force");
    expect(await onNode("cat /tmp/notes/file /tmp/beside/file")).toBe("theirsmine");
    expect([readdirSync(folder), readFileSync(join(folder, "file"), "utf8")]).toEqual([["file"], "theirs"]);
  });
}

/** Only what takes a new container, since that is what engines differ in. */
export function updatesContainers(provider) {
  const scene = withDatabase(provider);
  remakes(scene);
  coversFiles(scene);
}

export function updates(provider) {
  const scene = withDatabase(provider);
  const { cluster, NODE, update, onNode, containerId, databaseId } = scene;

  test("labels, certificates, images and manifests change in place, and change back", async () => {
    const [ca, manifest] = [await privateCa(["registry.test"]), join(scratchDirectory(), "objects.yaml")];
    const configMap = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
    const isTrusted = async () =>
      (await onNode("cat /etc/ssl/certs/ca-certificates.crt")).includes(ca.pem.trim());
    await cluster.engine(["tag", BUSYBOX_IMAGE, "example.test/tool:1"]);
    const before = [await containerId(), await databaseId()];
    const config = { nodes: [{ labels: { tier: "gold" } }] };
    const extensions = {
      caCertificates: [ca.pemPath],
      images: ["example.test/tool:1"],
      manifests: [manifest],
    };

    writeFileSync(manifest, toYaml([configMap("first", { a: "1", b: "2" }), configMap("second", {})]));
    await update(config, extensions);
    expect((await cluster.get("node", NODE)).metadata.labels.tier).toBe("gold");
    expect(await isTrusted()).toBe(true);
    expect((await cluster.kindred(["get", "images"])).stdout).toContain("example.test/tool:1");

    writeFileSync(manifest, toYaml([configMap("first", { a: "3" })]));
    const plan = JSON.parse((await update(config, extensions, "-o", "json")).stdout);
    expect(plan.changes).toEqual([
      { field: "manifests", summary: "apply 1 object, and delete 1 object", restarts: [] },
    ]);
    expect((await cluster.get("configmap", "first")).data).toEqual({ a: "3" });
    expect(await namesOf(cluster, "configmaps")).toEqual(["first", "kube-root-ca.crt"]);

    await update({});
    expect((await cluster.get("node", NODE)).metadata.labels.tier).toBeUndefined();
    expect(await isTrusted()).toBe(false);
    expect(await namesOf(cluster, "configmaps")).toEqual(["kube-root-ca.crt"]);
    expect([await containerId(), await databaseId()]).toEqual(before);
  });

  test("a refused manifest leaves the objects as they were", async () => {
    const manifest = join(scratchDirectory(), "objects.yaml");
    const configMap = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
    await cluster.apply(configMap("mine", { a: "1" }));
    writeFileSync(
      manifest,
      toYaml([configMap("mine", { a: "2" }), configMap("new", {}), configMap("Not Valid", {})]),
    );
    await expect(update({}, { manifests: [manifest] })).rejects.toThrow("was refused");
    expect((await cluster.get("configmap", "mine")).data).toEqual({ a: "1" });
    expect(await namesOf(cluster, "configmaps")).toEqual(["kube-root-ca.crt", "mine"]);
  });

  test("a worker comes, and goes with a port that was added by command", async () => {
    await cluster.kindred(["update", "cluster", "--workers", "1"]);
    expect(await namesOf(cluster, "nodes")).toEqual([NODE, `${cluster.name}-worker`]);
    await cluster.kindred(["create", "port", "18443:6443"]);
    const { stdout: printed } = await cluster.kindred(["get", "config"]);
    const same = await cluster.kindred(["update", "cluster", "--config", "-"], { input: printed });
    expect(same.stdout).toContain("already as asked");

    await update({});
    expect(await namesOf(cluster, "nodes")).toEqual([NODE]);
    expect((await cluster.kindred(["get", "ports"])).stdout).not.toContain("18443");
  });

  remakes(scene);

  test("kubeadm's settings reach the components, and a checkpoint from before is refused", async () => {
    await cluster.kindred(["create", "checkpoint", "before"]);
    const before = [await containerId(), await databaseId()];
    const { stdout } = await update({
      featureGates: { MutatingAdmissionPolicy: true },
      runtimeConfig: { "admissionregistration.k8s.io/v1beta1": "true" },
      kubeadmConfigPatches: [apiServerFlag("event-ttl", "7m")],
    });
    expect(stdout).toMatch(/no rewind can go to afterwards:\n {2}before/);
    expect((await cluster.kubectl(["api-resources"])).stdout).toContain("mutatingadmissionpolicies");
    expect(await onNode("pgrep -af kube-apiserver")).toContain("--event-ttl=7m");
    expect([await containerId(), await databaseId()]).toEqual(before);
    await expect(cluster.kindred(["rewind", "cluster"])).rejects.toThrow(
      'updated or upgraded after checkpoint "before"',
    );
  });

  test("a mistyped flag is put back, and the API server's complaint is shown", async () => {
    const { stdout: before } = await cluster.kindred(["get", "config"]);
    const config = {
      nodes: [{}, { role: "worker" }],
      kubeadmConfigPatches: [apiServerFlag("event-tll", "7m")],
    };
    await expect(update(config)).rejects.toThrow("unknown flag: --event-tll");
    expect(await namesOf(cluster, "nodes")).toEqual([NODE]);
    expect((await cluster.kindred(["get", "config"])).stdout).toBe(before);
    expect(await onNode("pgrep -af kube-apiserver")).toContain("--event-ttl=7m");
  });

  test("a limit reaches the engine and the scheduler, and is lifted as the API moves to another port", async () => {
    const allocatable = async () => (await cluster.get("node", NODE)).status.allocatable.memory;
    const [unlimited, before, apiServerPort] = [await allocatable(), await containerId(), await freePort()];
    await update({}, { resources: { "control-plane": { memory: "3Gi" } } });
    expect(await onNode("pgrep -ax kube-apiserver")).not.toContain("--event-ttl");
    expect((await containerId()) === before).toBe(provider === "docker");
    expect((await cluster.engine(["inspect", "--format", "{{.HostConfig.Memory}}", NODE])).stdout).toBe(
      String(3 * 2 ** 30),
    );
    await eventually(async () => expect(await allocatable()).toMatch(/^(3Gi|3145728Ki)$/));

    const { stdout } = await update({ networking: { apiServerPort } });
    expect(stdout).toContain(`lift the limits\n    restarts ${NODE}`);
    expect((await cluster.kubectl(["cluster-info"])).stdout).toContain(`:${apiServerPort}`);
    await eventually(async () => expect(await allocatable()).toBe(unlimited));
  });
}
