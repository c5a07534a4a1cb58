// A create under conditions that the lab otherwise lacks: no route to containers, a slow boot and the newest kubeadm API.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import {
  configFile,
  derivedNodeImage,
  docker,
  KINDRED_BIN,
  lines,
  program,
  RESOLVE_KUBERNETES,
  testCluster,
} from "../../src/index.ts";

const cluster = testCluster({ name: "strict" });
const node = "strict-control-plane";
const events = [];
let created;

beforeAll(async () => {
  // The version decides which documents kindred writes. A slow service widens the window for an early exec.
  const image = await derivedNodeImage("kindred-test/claims-1.37", {
    "/kind/version": "v1.37.0",
    "/etc/systemd/system/containerd.service.d/slow.conf": "[Service]\nExecStartPre=/bin/sleep 2\n",
  });
  const actualVersion = JSON.parse((await program("kubectl")(["version", "--client", "-o", "json"])).stdout)
    .clientVersion.gitVersion;
  const config = configFile({
    kubeadmConfigPatches: [
      JSON.stringify({ kind: "ClusterConfiguration", kubernetesVersion: actualVersion.match(/^v[\d.]+/)[0] }),
    ],
  });

  const watcher = spawn("docker", [
    "events",
    "--since",
    String(Date.now() / 1000),
    "--filter",
    "type=container",
    "--format",
    "{{json .}}",
  ]);
  watcher.stdout.on("data", (chunk) => events.push(chunk));
  try {
    // In a network namespace of its own, the CLI reaches the engine's socket and nothing else.
    const isolated = program(
      "unshare",
      "--net",
      "sh",
      "-c",
      'ip link set lo up && exec "$@"',
      "sh",
      process.execPath,
      KINDRED_BIN,
    );
    created = await isolated(
      ["create", "cluster", "--name", "strict", "--image", image, "--config", config, "--ready"],
      { env: cluster.env },
    );
  } finally {
    watcher.kill();
    await once(watcher, "close");
  }
});
afterAll(() => cluster.delete());

test("the engine's events show no exec in a node before Multi-User", async () => {
  const log = lines(await docker(["logs", "--timestamps", node]));
  const multiUser = Date.parse(
    log.find((line) => /Reached target .*Multi-User System/.test(line)).split(" ")[0],
  );
  const execs = lines({ stdout: Buffer.concat(events).toString() })
    .map((line) => JSON.parse(line))
    .filter((event) => event.Action.startsWith("exec_create") && event.Actor.Attributes.name === node);
  expect(execs.length).toBeGreaterThan(0);
  expect(Math.min(...execs.map((event) => event.timeNano / 1e6))).toBeGreaterThanOrEqual(multiUser);
});

test("a create succeeds with no route to container addresses, and says that the published port is out of reach", async () => {
  expect(created.stderr).toContain("this machine cannot reach it at https://127.0.0.1:");
  expect(created.stderr).toContain("networking.apiServerAddress");
  expect((await cluster.kubectl(["get", "--raw", "/readyz"])).stdout).toBe("ok");
});

test("the v1beta4 documents of the default image boot a cluster that runs a pod", async () => {
  const { stdout } = await docker(["exec", node, "cat", "/kind/kubeadm.conf"]);
  const documents = Object.fromEntries(
    parseAllDocuments(stdout).map((document) => [document.get("kind"), document.toJS()]),
  );
  expect(documents.ClusterConfiguration.apiVersion).toBe("kubeadm.k8s.io/v1beta4");
  expect(documents.InitConfiguration.apiVersion).toBe("kubeadm.k8s.io/v1beta4");
  // The lab has cgroup v1, which a kubelet of this version would refuse.
  expect(documents.KubeletConfiguration.failCgroupV1).toBe(false);
  expect(await cluster.runPod(RESOLVE_KUBERNETES)).toMatch(/Address:\s+10\.96\.0\.1$/m);
});
