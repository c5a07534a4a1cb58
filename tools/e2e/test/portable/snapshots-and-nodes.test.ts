import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  BUSYBOX_IMAGE,
  engineContents,
  eventually,
  KINDRED_BIN,
  program,
  scratchDirectory,
  useCluster,
} from "../../src/index.ts";
import { startDatabase } from "../../src/databases.ts";
import { INSPECT_LAYERS, loadLayeredImage } from "../../src/layered-image.ts";
import {
  containersOf,
  expectDns,
  expectNewDeploymentAvailable,
  inKeeper,
  inNode,
  namesOf,
  startKeeper,
  stateOf,
  unnamed,
} from "../../src/cluster-checks.ts";

const ETCD_IN_MEMORY = "kind: ClusterConfiguration\netcd: { local: { dataDir: /tmp/etcd } }";

const mounted = scratchDirectory();
const cluster = useCluster({
  name: "kept",
  env: { XDG_DATA_HOME: scratchDirectory() },
  config: {
    nodes: [{ role: "control-plane", extraMounts: [{ hostPath: mounted, containerPath: "/var/mounted" }] }],
    kubeadmConfigPatches: ["kind: KubeletConfiguration\nmaxPods: 77", ETCD_IN_MEMORY],
    containerdConfigPatches: ['[debug]\nlevel = "warn"'],
  },
});
const worker = `${cluster.name}-worker`;

beforeAll(async () => {
  await startKeeper(cluster);
  await inKeeper(cluster, "echo first > /data/note");
});

/** With an hour's grace, a stop that waited for one of these in vain would fail its test. */
function pod(name, script, { hasVolume = true, ...container } = {}) {
  const volumeMounts = hasVolume ? [{ name: "out", mountPath: "/out" }] : [];
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, labels: { app: "exiting" } },
    spec: {
      terminationGracePeriodSeconds: 3600,
      restartPolicy: "Never",
      containers: [
        {
          name,
          image: BUSYBOX_IMAGE,
          imagePullPolicy: "IfNotPresent",
          command: ["sh", "-c", script],
          volumeMounts,
          ...container,
        },
      ],
      volumes: [{ name: "out", hostPath: { path: "/tmp/out", type: "DirectoryOrCreate" } }],
    },
  };
}

test("a stopped cluster starts again with its kubeconfig, objects, volumes and what its pods saved", async () => {
  const kubeconfig = readFileSync(cluster.kubeconfig, "utf8");
  const onTerm = (action) => `trap '${action}; exit' TERM; touch /out/$HOSTNAME.up; sleep 1d & wait`;
  await cluster.apply(
    pod("slow", onTerm("sleep 5; echo saved >/out/slow")),
    pod("hooked", onTerm("echo signal >>/out/hooked"), {
      lifecycle: { preStop: { exec: { command: ["sh", "-c", "echo hook >>/out/hooked"] } } },
    }),
    pod("deaf", "exec sleep 1d", { hasVolume: false }),
  );
  await cluster.kubectl(["wait", "pods", "--selector=app=exiting", "--for=condition=Ready", "--timeout=3m"]);
  await eventually(() => inNode(cluster, "control-plane", "cd /tmp/out; ls slow.up hooked.up"));

  await cluster.kindred(["stop", "cluster"]);
  await cluster.kindred(["stop", "cluster"]);
  expect(await stateOf(cluster)).toBe("stopped");

  await cluster.kindred(["start", "cluster", "--ready"]);
  await expectDns(cluster);
  await cluster.kindred(["start", "cluster", "--ready"]);
  expect(await stateOf(cluster)).toBe("running");
  expect(await inKeeper(cluster, "cat /data/note")).toBe("first");
  expect(await inNode(cluster, "control-plane", "cd /tmp/out; cat slow hooked")).toBe("saved\nhook\nsignal");
  expect(readFileSync(cluster.kubeconfig, "utf8")).toBe(kubeconfig);
  await cluster.kubectl(["delete", "pods", "--selector=app=exiting", "--force"]);
});

test("a shell's command ends when its output has no reader", async () => {
  const pipeline = '"$0" "$1" shell --name "$2" -- yes | head -n 1';
  const args = ["-c", pipeline, process.execPath, KINDRED_BIN, cluster.name];
  expect((await program("sh")(args, { env: cluster.env })).stdout).toBe("y");
  await eventually(() => inNode(cluster, "control-plane", "! pgrep -x yes"));
});

test("the only control plane can be neither removed nor given a second", async () => {
  const removal = await cluster.kindred(["delete", "node", `${cluster.name}-control-plane`], {
    reject: false,
  });
  expect(removal).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("last control plane") });
  const addition = await cluster.kindred(["create", "node", "--role", "control-plane"], { reject: false });
  expect(addition).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("no API balancer") });
  expect(await containersOf(cluster)).toEqual([`${cluster.name}-control-plane`]);
});

test("a worker joins with the cluster's patches once the first token is gone, and leaves nothing behind", async () => {
  const tokens = [
    "secrets",
    "--namespace=kube-system",
    "--field-selector=type=bootstrap.kubernetes.io/token",
  ];
  await cluster.kubectl(["delete", ...tokens]);
  const before = await engineContents(cluster.provider);

  expect((await cluster.kindred(["create", "node", "--ready"])).stdout).toBe(worker);
  expect(await cluster.get("node", worker)).toMatchObject({ status: { capacity: { pods: "77" } } });
  expect(await inNode(cluster, "worker", "cat /etc/containerd/config.toml")).toMatch(/level = .warn./);
  expect(await cluster.get(...tokens)).toMatchObject({ items: [] });

  const onWorker = { key: "kubernetes.io/hostname", operator: "In", values: [worker] };
  const preference = { weight: 100, preference: { matchExpressions: [onWorker] } };
  const affinity = { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [preference] } };
  await expectNewDeploymentAvailable(cluster, "mover", { affinity });
  const mover = () => cluster.get("pods", "--selector=app=mover");
  expect(await mover()).toMatchObject({ items: [{ spec: { nodeName: worker } }] });

  const database = await startDatabase(cluster, worker);
  await database.run("echo precious >/data/rows");
  expect(await cluster.kindred(["delete", "node", worker], { reject: false })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("default/data-db-0"),
  });
  expect(await database.run("cat /data/rows")).toBe("precious");
  await cluster.kubectl(["delete", "statefulset/db", "pvc/data-db-0"]);

  await cluster.kindred(["delete", "node", worker]);
  expect(await namesOf(cluster, "nodes")).toEqual([`${cluster.name}-control-plane`]);
  expect(await engineContents(cluster.provider)).toEqual(before);
  await eventually(async () => {
    expect(await mover()).toMatchObject({ items: [{ spec: { nodeName: `${cluster.name}-control-plane` } }] });
  });
});

test("a restore brings back earlier objects, images and files, and none of the later ones", async () => {
  const earlier = await loadLayeredImage(cluster, "earlier");
  expect(await cluster.runPod(INSPECT_LAYERS, { image: earlier })).toBe("new 2 12:34");
  await cluster.kubectl(["create", "configmap", "earlier"]);
  await inNode(
    cluster,
    "control-plane",
    "mkdir /srv/host-path; echo earlier > /srv/host-path/note; rm /etc/issue",
  );
  writeFileSync(join(mounted, "note"), "earlier");

  await cluster.kindred(["create", "snapshot", "base"]);

  const later = await loadLayeredImage(cluster, "later");
  await cluster.kubectl(["create", "configmap", "later"]);
  await inKeeper(cluster, "echo second > /data/note; touch /data/later");
  writeFileSync(join(mounted, "note"), "later");

  const failing = ["create", "cluster", "--from-snapshot", "base", "--replace", "--boot-timeout", "1ms"];
  expect(await cluster.kindred(failing, { reject: false })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("did not boot"),
  });
  expect(await namesOf(cluster, "configmaps"), "the old cluster is back").toContain("later");
  expect(await inKeeper(cluster, "cat /data/note")).toBe("second");

  await cluster.delete();
  const listed = await unnamed(cluster, ["get", "snapshots", "-o", "json"]);
  expect(JSON.parse(listed.stdout)).toMatchObject([{ name: "base", cluster: cluster.name }]);

  await cluster.kindred(["create", "cluster", "--from-snapshot", "base", "--ready"]);

  await expectDns(cluster);
  expect(await namesOf(cluster, "configmaps")).toEqual(["earlier", "kube-root-ca.crt"]);
  expect(await inKeeper(cluster, "ls /data; cat /data/note")).toBe("note\nfirst");
  expect(await cluster.runPod(INSPECT_LAYERS, { image: earlier })).toBe("new 2 12:34");
  expect(await inNode(cluster, "control-plane", "crictl images")).not.toContain(later.split(":")[0]);
  expect(await inNode(cluster, "control-plane", "test ! -e /etc/issue; cat /srv/host-path/note")).toBe(
    "earlier",
  );
  expect(readFileSync(join(mounted, "note"), "utf8"), "a host directory is not the cluster's").toBe("later");
});
