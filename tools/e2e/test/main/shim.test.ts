// The calls that other tools make to kind, replayed through the shim on one cluster.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import {
  BUSYBOX_IMAGE,
  createWhenMissing,
  docker,
  engineContents,
  eventually,
  inLab,
  kind as realKind,
  lines,
  program,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";
import { createCalls, installShim } from "../../src/kind-clients.ts";

describe.runIf(inLab)("kind's clients, through the shim (lab only: they use the shared kind network)", () => {
  const cluster = testCluster({ name: "chart-testing" });
  const { name, kubeconfig } = cluster;
  const node = `${name}-control-plane`;
  const calls = createCalls(name, kubeconfig);
  let kind, before, created;

  const inspect = async (container) => JSON.parse((await docker(["inspect", container])).stdout)[0];
  const imagesOnNode = async () =>
    (await docker(["exec", node, "ctr", "-n", "k8s.io", "images", "ls", "-q"])).stdout;
  async function newTag(tag) {
    await docker(["tag", BUSYBOX_IMAGE, tag]);
    return tag;
  }
  async function newArchive(tag) {
    const file = join(scratchDirectory(), "no-extension");
    await docker(["save", "--output", file, await newTag(tag)]);
    return file;
  }

  beforeAll(async () => {
    before = await engineContents();
    kind = await installShim({ KUBECONFIG: kubeconfig });
  });
  createWhenMissing(cluster, async () => {
    created = await kind(calls["kind-action"].args);
    // Its --wait promises this as soon as it returns.
    await cluster.kubectl(["wait", "node", node, "--for=condition=Ready", "--timeout=0"]);
  });
  afterAll(() => cluster.delete());

  test("each tool's reading of the version gives a kind release", async () => {
    expect((await kind(["version"])).stdout.split(" ")[1]).toBe("v0.31.0"); // ctlptl
    expect((await kind(["--version"])).stdout).toBe("kind version 0.31.0"); // Podman Desktop
    const env = { KIND_EXPERIMENTAL_PROVIDER: "docker" };
    expect(await kind(["version", "-q"], { env })).toMatchObject({ stdout: "0.31.0", stderr: "" }); // Knative
  });

  test("kind-action creates a cluster with nothing on stdout, and lists its nodes", async () => {
    expect(created.stdout).toBe("");
    expect((await kind(["get", "nodes", "-n", name])).stdout).toBe(node);
    expect((await kind(["get", "clusters"])).stdout).toBe(name);
  });

  // test/full/shim.test.ts lets each of these create a cluster.
  test.each(Object.keys(calls))(
    "the create call of %s is understood, up to the name being taken",
    async (tool) => {
      const { args, input } = calls[tool];
      expect(await kind(args, { input, reject: false })).toMatchObject({
        exitCode: 1,
        stdout: "",
        stderr: expect.stringContaining(`ERROR: node(s) already exist for a cluster with the name "${name}"`),
      });
    },
  );

  test("ctlptl reaches the API server by the node's name, from inside the network", async () => {
    expect(lines(await kind(["get", "nodes", "--name", name]))).toEqual([node]);
    const flags = ["--kubeconfig=/etc/kubernetes/admin.conf", `--server=https://${node}:6443`];
    expect((await docker(["exec", node, "kubectl", ...flags, "get", "--raw=/readyz"])).stdout).toBe("ok");
  });

  test("Tilt and Skaffold take the name from the kubeconfig, and load an image", async () => {
    const config = parse(readFileSync(kubeconfig, "utf8"));
    const entries = [config.clusters[0].name, config.contexts[0].name, config.users[0].name];
    expect([...entries, config["current-context"]]).toEqual(Array(4).fill(`kind-${name}`));

    await kind(["load", "docker-image", await newTag("tilt:1"), "--name", name]);
    await kind(["load", "docker-image", "--name", name, await newTag("skaffold:1")]);
    expect(await cluster.runPod("echo loaded", { image: "tilt:1" })).toBe("loaded");
    expect(await imagesOnNode()).toContain("docker.io/library/skaffold:1");
  });

  test("ko and cloud-provider-kind find the cluster with kind's own code", async () => {
    expect((await realKind(["get", "clusters"])).stdout).toBe(name);
    expect((await realKind(["get", "nodes"], { env: { KIND_CLUSTER_NAME: name } })).stdout).toBe(node);
    const internal = await realKind(["get", "kubeconfig", "--internal", "--name", name]);
    expect(parse(internal.stdout).clusters[0].cluster.server).toBe(`https://${node}:6443`);

    const ctr = ["exec", "--interactive", node, "ctr", "--namespace=k8s.io", "images"];
    await docker([...ctr, "import", "--all-platforms", "-"], {
      input: readFileSync(await newArchive("ko:1")),
    });
    await docker([...ctr, "tag", "--force", "docker.io/library/ko:1", "kind.local/ko:latest"]);
    expect(await imagesOnNode()).toContain("kind.local/ko:latest");
  });

  test("e2e-framework uses the printed kubeconfig as it is, and finds the pods it waits for", async () => {
    const saved = join(scratchDirectory(), "saved");
    writeFileSync(saved, (await kind(["get", "kubeconfig", "--name", name])).stdout);
    const labels = ["component in (etcd,kube-apiserver,kube-controller-manager,kube-scheduler)", "k8s-app"];
    await eventually(async () => {
      const found = [];
      for (const selector of labels) {
        const get = ["get", "pods", "-n", "kube-system", "-l", selector, "-o", "json"];
        const { items } = JSON.parse((await program("kubectl")(["--kubeconfig", saved, ...get])).stdout);
        found.push(...items.map(({ metadata }) => metadata.labels["k8s-app"] ?? metadata.labels.component));
      }
      expect([...new Set(found)].sort().join(" ")).toBe(
        "etcd kindnet kube-apiserver kube-controller-manager kube-dns kube-proxy kube-scheduler",
      );
    });
  });

  test("e2e-framework and kubetest2 export logs", async () => {
    const [first, second] = [scratchDirectory(), join(scratchDirectory(), "new")];
    expect((await kind(["export", "logs", first, "--name", name])).stdout).toBe(first);
    expect((await kind(["export", "logs", "--name", name, second])).stdout).toBe(second);
    for (const directory of [first, second])
      expect(existsSync(join(directory, node, "kubelet.log"))).toBe(true);
  });

  test("Podman Desktop loads an archive, and finds the API port through the engine", async () => {
    const env = { KIND_EXPERIMENTAL_PROVIDER: "docker" };
    await kind(["load", "image-archive", "-n", name, await newArchive("desktop:1")], { env });
    expect(await imagesOnNode()).toContain("docker.io/library/desktop:1");

    const { Config, NetworkSettings } = await inspect(node);
    expect(Config.Labels).toMatchObject({
      "io.x-k8s.kind.cluster": name,
      "io.x-k8s.kind.role": "control-plane",
    });
    const { server } = parse(readFileSync(kubeconfig, "utf8")).clusters[0].cluster;
    expect(server).toBe(`https://127.0.0.1:${NetworkSettings.Ports["6443/tcp"][0].HostPort}`);
  });

  test("the local-registry recipe lets a pod pull from localhost:5001", async ({ onTestFinished }) => {
    await docker([
      "run",
      "--detach",
      "--publish",
      "127.0.0.1:5001:5000",
      "--name",
      "kind-registry",
      "registry:2",
    ]);
    onTestFinished(() => docker(["rm", "--force", "--volumes", "kind-registry"]));
    const directory = "/etc/containerd/certs.d/localhost:5001";
    for (const each of lines(await kind(["get", "nodes"], { env: { KIND_CLUSTER_NAME: name } }))) {
      await docker(["exec", each, "mkdir", "-p", directory]);
      const input = '[host."http://kind-registry:5000"]\n';
      await docker(["exec", "-i", each, "cp", "/dev/stdin", `${directory}/hosts.toml`], { input });
    }
    expect((await inspect("kind-registry")).NetworkSettings.Networks.kind).toBeUndefined();
    await docker(["network", "connect", "kind", "kind-registry"]);
    const metadata = { name: "local-registry-hosting", namespace: "kube-public" };
    await cluster.apply({ apiVersion: "v1", kind: "ConfigMap", metadata });

    const image = await newTag("localhost:5001/recipe:1");
    await eventually(() => docker(["push", image]));
    expect(await cluster.runPod("echo pulled", { image })).toBe("pulled");
  });

  test("deleting leaves no container, volume or kubeconfig entry", async () => {
    expect(await kind(["delete", "cluster", "--name", name, "--kubeconfig", kubeconfig])).toMatchObject({
      stdout: "",
      stderr: `Deleting cluster "${name}" ...\nDeleted nodes: ["${node}"]`,
    });
    expect(await engineContents()).toEqual(before);
    expect(readFileSync(kubeconfig, "utf8")).not.toContain(name);

    // With no cluster, stdout is empty and deleting succeeds.
    expect(await kind(["get", "clusters"])).toMatchObject({ stdout: "", stderr: "No kind clusters found." });
    expect(await kind(["get", "clusters", "-q"])).toMatchObject({ stdout: "", stderr: "" });
    expect((await kind(["delete", "cluster", "--name", name])).stdout).toBe("");
  });
});
