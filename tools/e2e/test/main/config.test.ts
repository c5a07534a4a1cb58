import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { eventually, scratchDirectory, useCluster } from "../../src/index.ts";
import { fetchScript, serve } from "../../src/web-server.ts";

const NODE_PORT = 30080;
// Nothing listens there, so the cluster works only if its own traffic bypasses the proxy.
const PROXY = "http://proxy.invalid:3128";
const CRI = "io.containerd.grpc.v1.cri";

const shared = scratchDirectory();
writeFileSync(join(shared, "greeting"), "from the host");

const cluster = useCluster({
  name: "config",
  env: { HTTP_PROXY: PROXY, NO_PROXY: "corp.example" },
  config: {
    networking: { ipFamily: "dual", dnsSearch: ["corp.example"] },
    featureGates: { ContextualLogging: false },
    runtimeConfig: { "autoscaling/v1": false },
    kubeadmConfigPatches: ["kind: KubeletConfiguration\nmaxPods: 42"],
    kubeadmConfigPatchesJSON6902: [
      {
        kind: "ClusterConfiguration",
        patch: "[{op: add, path: /apiServer/certSANs/-, value: patched.example}]",
      },
    ],
    containerdConfigPatches: [`[plugins."${CRI}"]\nmax_container_log_line_size = 4242`],
    containerdConfigPatchesJSON6902: [
      JSON.stringify([{ op: "add", path: `/plugins/${CRI}/drain_exec_sync_io_timeout`, value: "42s" }]),
    ],
    nodes: [
      { role: "control-plane" },
      {
        role: "worker",
        labels: { tier: "web" },
        extraMounts: [{ hostPath: shared, containerPath: "/shared", readOnly: true }],
        extraPortMappings: [{ containerPort: NODE_PORT, listenAddress: "127.0.0.1" }],
        kubeadmConfigPatches: [
          "{kind: JoinConfiguration, nodeRegistration: {kubeletExtraArgs: {system-reserved: cpu=42m}}}",
        ],
      },
    ],
  },
});

const controlPlane = `${cluster.name}-control-plane`;
const worker = `${cluster.name}-worker`;
const inWorker = async (...argv: string[]) => (await cluster.engine(["exec", worker, ...argv])).stdout;
const raw = async (path: string, ...flags: string[]) =>
  (await cluster.kubectl(["get", "--raw", path, ...flags])).stdout;
const kubeletConfig = async () =>
  JSON.parse(await raw(`/api/v1/nodes/${worker}/proxy/configz`)).kubeletconfig;

describe.concurrent("a dual-stack cluster with a worker", () => {
  test("serves both families across nodes, and a mapped port on the host", async ({ expect }) => {
    const addresses = await serve(cluster, { text: "served", node: worker, nodePort: NODE_PORT });
    expect(addresses.map((address) => address.includes(":"))).toEqual([false, true]);
    const output = await cluster.runPod(addresses.map(fetchScript).join("\n"), { node: controlPlane });
    expect(output.split("\n")).toEqual(["served", "served"]);

    const { stdout: published } = await cluster.engine(["port", worker, `${NODE_PORT}/tcp`]);
    expect(published).toMatch(/^127\.0\.0\.1:\d+$/);
    const reply = await eventually(() =>
      fetch(`http://${published}/`, { signal: AbortSignal.timeout(5000) }),
    );
    expect(await reply.text()).toBe("served\n");
  });

  test("has the mount, read-only", async ({ expect }) => {
    expect(await inWorker("cat", "/shared/greeting")).toBe("from the host");
    await expect(inWorker("touch", "/shared/new")).rejects.toThrow("Read-only file system");
  });

  test("has the label on the worker alone", async ({ expect }) => {
    const { stdout } = await cluster.kubectl(["get", "nodes", "--selector=tier=web", "--output=name"]);
    expect(stdout).toBe(`node/${worker}`);
  });

  test("has the feature gate in the API server and the kubelet", async ({ expect }) => {
    expect(await raw("/metrics")).toMatch(/^kubernetes_feature_enabled\{name="ContextualLogging".* 0$/m);
    expect((await kubeletConfig()).featureGates).toMatchObject({ ContextualLogging: false });
  });

  test("has the API version turned off", async ({ expect }) => {
    expect(JSON.parse(await raw("/apis/autoscaling")).versions).toEqual([
      { groupVersion: "autoscaling/v2", version: "v2" },
    ]);
  });

  test("gives pods the DNS search domain", async ({ expect }) => {
    expect(await cluster.runPod("grep search /etc/resolv.conf")).toMatch(/ cluster\.local corp\.example$/);
  });

  test("gives containerd the proxy, and exempts the cluster from it", async ({ expect }) => {
    const pid = await inWorker("systemctl", "show", "--property=MainPID", "--value", "containerd");
    const variables = (await inWorker("cat", `/proc/${pid}/environ`)).split("\0");
    expect(variables).toContain(`HTTP_PROXY=${PROXY}`);
    expect(variables.find((variable) => variable.startsWith("NO_PROXY="))?.split(/[=,]/)).toEqual(
      expect.arrayContaining(["corp.example", "10.96.0.0/16", "fd00:10:244::/56", controlPlane, ".svc"]),
    );
  });

  test("has the cluster's and the node's kubeadm merge patches in its kubelet", async ({ expect }) => {
    expect(await kubeletConfig()).toMatchObject({ maxPods: 42, systemReserved: { cpu: "42m" } });
  });

  test("has the kubeadm JSON patch's name in its certificate", async ({ expect }) => {
    expect(await raw("/livez", "--tls-server-name=patched.example")).toBe("ok");
    await expect(raw("/livez", "--tls-server-name=other.example")).rejects.toThrow(
      "certificate is valid for",
    );
  });

  test("has both containerd patches in the running containerd", async ({ expect }) => {
    const { config } = JSON.parse(await inWorker("crictl", "info"));
    expect(config).toMatchObject({ maxContainerLogLineSize: 4242, drainExecSyncIOTimeout: "42s" });
  });
});
