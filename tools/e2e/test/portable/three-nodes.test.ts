import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { BUSYBOX_IMAGE, lines, RESOLVE_KUBERNETES, scratchDirectory, useCluster } from "../../src/index.ts";

const cluster = useCluster({ name: "three", args: ["--workers", "2"] });
const nodes = ["control-plane", "worker", "worker2"].map((suffix) => `${cluster.name}-${suffix}`);

let atReturn;
beforeAll(async () => {
  atReturn = { nodes: await cluster.get("nodes"), account: await cluster.get("serviceaccount", "default") };
});

// One test stops a node. It is started again only if another test follows.
let hasStoppedNode = false;
let restart;
beforeEach(async () => {
  if (hasStoppedNode) await (restart ??= cluster.kindred(["start", "cluster", "--ready"]));
});

test("--ready returns with every node Ready and the default ServiceAccount there", () => {
  const ready = atReturn.nodes.items.filter((node) =>
    node.status.conditions.some((c) => c.type === "Ready" && c.status === "True"),
  );
  expect(ready.map((node) => node.metadata.name)).toEqual(nodes);
  expect(atReturn.account.metadata.name).toBe("default");
});

test.concurrent("a pod resolves kubernetes.default", async ({ expect }) => {
  expect(await cluster.runPod(RESOLVE_KUBERNETES)).toMatch(/Address:\s+10\.96\.0\.1$/m);
});

test.concurrent("a pod reaches a pod on another node through a Service", async ({ expect }) => {
  const command = ["sh", "-c", "hostname >/tmp/index.html && exec httpd -f -p 8080 -h /tmp"];
  const container = {
    name: "web",
    image: BUSYBOX_IMAGE,
    command,
    readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
  };
  await cluster.apply(
    {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "web", labels: { app: "web" } },
      spec: { nodeName: nodes[1], containers: [container] },
    },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "web" },
      spec: { selector: { app: "web" }, ports: [{ port: 80, targetPort: 8080 }] },
    },
  );
  await cluster.kubectl(["wait", "pod/web", "--for=condition=Ready", "--timeout=120s"]);
  const script =
    "for i in $(seq 60); do wget -q -T 2 -O - http://web 2>/dev/null && exit; sleep 1; done; exit 1";
  expect(await cluster.runPod(script, { node: nodes[2] })).toBe("web");
});

test.concurrent("the default StorageClass provisions a volume", async ({ expect }) => {
  const container = {
    name: "main",
    image: BUSYBOX_IMAGE,
    command: ["touch", "/data/x"],
    volumeMounts: [{ name: "data", mountPath: "/data" }],
  };
  await cluster.apply(
    {
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "data" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } },
    },
    {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "writer" },
      spec: {
        restartPolicy: "Never",
        containers: [container],
        volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
      },
    },
  );
  await cluster.kubectl(["wait", "pod/writer", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=120s"]);
  expect((await cluster.get("pvc", "data")).status.phase).toBe("Bound");
});

test("the control plane keeps its taint when there are workers", async () => {
  const { spec } = await cluster.get("node", nodes[0]);
  expect(spec.taints).toEqual([{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }]);
  expect(spec.providerID).toBe(`kind://${cluster.provider}/${cluster.name}/${nodes[0]}`);
});

test("the kubelet follows its rotated certificate, and the components serve the certificates made for them", async () => {
  const inNode = async (...argv) => (await cluster.engine(["exec", nodes[0], ...argv])).stdout;
  expect(await inNode("cat", "/etc/kubernetes/kubelet.conf")).toContain("kubelet-client-current.pem");
  const describe = 'openssl s_client -connect "127.0.0.1:$0" </dev/null | openssl x509 -noout -text';
  for (const port of ["10250", "10257", "10259"])
    expect(await inNode("sh", "-c", describe, port)).toContain("id-ecPublicKey");
});

test("a node may read the ConfigMaps of the first pods, and no other that its pods do not use", async () => {
  const mayRead = async (name) => {
    const asNode = ["--as=system:node:unknown", "--as-group=system:nodes", "--namespace=kube-system"];
    const question = ["auth", "can-i", "list", `configmaps/${name}`, ...asNode];
    return (await cluster.kubectl(question, { reject: false })).stdout.split(" ")[0];
  };
  const names = ["coredns", "kube-root-ca.crt", "extension-apiserver-authentication"];
  expect(await Promise.all(names.map(mayRead))).toEqual(["yes", "yes", "no"]);
});

test("a name that exists is refused, and that cluster is untouched", async () => {
  const before = readFileSync(cluster.kubeconfig, "utf8");
  const result = await cluster.kindred(["create", "cluster"], { reject: false });
  expect(result.exitCode).toBe(1);
  expect(result.stderr).toContain(`node(s) already exist for a cluster with the name "${cluster.name}"`);
  expect(lines(await cluster.kindred(["get", "nodes"]))).toEqual(nodes);
  expect(readFileSync(cluster.kubeconfig, "utf8")).toBe(before);
  expect((await cluster.kubectl(["get", "--raw", "/readyz"])).stdout).toBe("ok");
});

test("export logs writes kind's layout, and a stopped node yields what it can", async () => {
  hasStoppedNode = true;
  await cluster.engine(["stop", "--time", "0", nodes[2]]);
  const directory = scratchDirectory();
  const { stderr } = await cluster.kindred(["export", "logs", directory]);

  expect(readdirSync(directory).sort()).toEqual(
    [`${cluster.provider}-info.txt`, "kind-version.txt", ...nodes].sort(),
  );
  expect(readdirSync(join(directory, nodes[0]))).toEqual(
    expect.arrayContaining([
      "serial.log",
      "inspect.json",
      "kubernetes-version.txt",
      "journal.log",
      "kubelet.log",
      "containerd.log",
      "images.log",
      "pods",
      "containers",
    ]),
  );
  expect(readdirSync(join(directory, nodes[0], "containers")).join()).toContain("kube-apiserver");
  expect(readdirSync(join(directory, nodes[2]))).toEqual(["inspect.json", "serial.log"]);
  expect(readFileSync(join(directory, nodes[2], "serial.log"), "utf8")).toContain("Multi-User System");
  expect(stderr.split("\n").filter((line) => line.includes(nodes[2]))).toHaveLength(1);
});
