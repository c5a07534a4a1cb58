// A config is edited at random, and after each update the cluster must be like a new one from the same file.
// E2E_SEED repeats a run's choices, and E2E_ROUNDS sets its length.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import {
  configFile,
  eventually,
  kindred,
  lines,
  NODE_IMAGE,
  scratchDirectory,
  testCluster,
  toYaml,
} from "../../src/index.ts";
import { privateCa } from "../../src/private-ca.ts";

const SEED = Number(process.env.E2E_SEED ?? 1);
const ROUNDS = Number(process.env.E2E_ROUNDS ?? 6);
const KINDS =
  "namespaces,crds,clusterroles,clusterrolebindings,ingressclasses,deployments,daemonsets,services,configmaps,serviceaccounts";

const cluster = testCluster({ name: "edited" });

async function arbitraryFile() {
  const [folder, ca] = [scratchDirectory(), await privateCa(["registry.test"])];
  const manifests = ["one", "two"].map((name) => {
    const path = join(folder, `${name}.yaml`);
    const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
    writeFileSync(path, toYaml([configMap(name), configMap("both")]));
    return path;
  });
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const patch = (kind, fields) => JSON.stringify({ kind, ...fields });
  const node = (role, hostPort) =>
    some({
      labels: fc.constantFrom({ tier: "gold" }, { tier: "iron", zone: "east" }),
      extraMounts: fc.subarray(
        ["/one", "/two"].map((containerPath) => ({ hostPath: folder, containerPath })),
      ),
      extraPortMappings: fc.constant([{ containerPort: 30080, hostPort, listenAddress: "127.0.0.1" }]),
    }).map((fields) => ({ role, ...fields }));
  const nodes = fc
    .constantFrom([18080, 18081], [18081, 18080])
    .chain(([first, second]) =>
      fc.tuple(node("control-plane", first), fc.array(node("worker", second), { maxLength: 1 })),
    )
    .map(([controlPlane, workers]) => [controlPlane, ...workers]);
  const fields = some({
    featureGates: fc.constantFrom({ APIResponseCompression: false }, { APIResponseCompression: true }),
    runtimeConfig: fc.constant({ "admissionregistration.k8s.io/v1beta1": "false" }),
    kubeadmConfigPatches: fc.subarray([
      patch("ClusterConfiguration", {
        apiServer: { certSANs: ["api.test"], extraArgs: { "event-ttl": "7m" } },
      }),
      patch("KubeletConfiguration", { maxPods: 77 }),
      patch("KubeProxyConfiguration", { iptables: { syncPeriod: "17s" } }),
    ]),
    containerdConfigPatches: fc.constant([
      '[plugins."io.containerd.grpc.v1.cri"]\nmax_concurrent_downloads = 7',
    ]),
  });
  const extensions = some({
    restartPolicy: fc.constantFrom("always", "never"),
    resources: fc.constantFrom({ worker: { cpus: 1 } }, { "control-plane": { memory: "3Gi" } }),
    manifests: fc.subarray(manifests),
    caCertificates: fc.constant([ca.pemPath]),
    registry: fc.constantFrom({ port: 15001 }, { port: 15002 }),
    ingress: fc.constantFrom(
      { httpPort: 19080, httpsPort: 19443 },
      { httpPort: 19080, httpsPort: 19444, gatewayApi: false },
    ),
  });
  return fc
    .tuple(nodes, fields, extensions)
    .map(([nodes, fields, more]) => configFile({ nodes, ...fields }, more));
}

async function observeNode(name) {
  const run = async (script) => (await cluster.engine(["exec", name, "sh", "-ec", script])).stdout;
  const [{ HostConfig, Config, Mounts }] = JSON.parse((await cluster.engine(["inspect", name])).stdout);
  const { metadata, status } = await cluster.get("node", name);
  // Only a node that was alone from its start backs load balancers.
  delete metadata.labels["node.kubernetes.io/exclude-from-external-load-balancers"];
  const commands = await run("pgrep -a '^(kubelet|etcd|kube-(apiserver|controller|scheduler))'");
  return {
    binds: Mounts.filter(({ Type }) => Type === "bind")
      .map(({ Destination }) => Destination)
      .sort(),
    // The API's host port is any free one.
    ports: { ...HostConfig.PortBindings, "6443/tcp": undefined },
    settings: [HostConfig.RestartPolicy, HostConfig.NanoCpus, HostConfig.Memory, Config.Env.toSorted()],
    labels: metadata.labels,
    allocatable: status.allocatable,
    flags: commands
      .split("\n")
      // A kubelet needs no restart for other labels, since it uses that flag only as it registers.
      .map((line) =>
        line
          .replace(/ --node-labels=\S*/, "")
          .split(" ")
          .slice(1)
          .sort()
          .join(" "),
      )
      .sort(),
    containerd: await run(
      "containerd config dump; find /etc/containerd /etc/kindred -type f 2>/dev/null | sort",
    ),
    kubelet: JSON.parse((await cluster.kubectl(["get", `--raw=/api/v1/nodes/${name}/proxy/configz`])).stdout),
    trusted: await run("grep -c BEGIN /etc/ssl/certs/ca-certificates.crt || true"),
  };
}

async function observe() {
  const names = lines(await cluster.kindred(["get", "nodes"]));
  const settings = async (name) => (await cluster.get("configmap", name, "--namespace=kube-system")).data;
  const columns = "--output=custom-columns=:kind,:metadata.namespace,:metadata.name";
  const objects = lines(await cluster.kubectl(["get", KINDS, "--all-namespaces", columns]));
  return {
    config: (await cluster.kindred(["get", "config"])).stdout,
    nodes: Object.fromEntries(await Promise.all(names.map(async (name) => [name, await observeNode(name)]))),
    objects: objects.map((line) => line.replaceAll(/ +/g, " ")).sort(),
    kubeadm: parse((await settings("kubeadm-config")).ClusterConfiguration),
    proxy: parse((await settings("kube-proxy"))["config.conf"]),
  };
}

test(`updates lead to what creates do, with seed ${SEED}`, { timeout: (ROUNDS + 1) * 600_000 }, async () => {
  onTestFinished(async () => {
    await cluster.delete();
    await kindred(["delete", "registry"], { env: cluster.env });
  });
  const [first, ...files] = fc.sample(await arbitraryFile(), {
    seed: SEED,
    numRuns: ROUNDS + 1,
    unbiased: true,
  });
  const create = (file) =>
    cluster.kindred(["create", "cluster", "--config", file, "--image", NODE_IMAGE, "--ready"]);

  // The two have one name, and so the same addresses.
  const expected = new Map();
  for (const file of files) {
    await create(file);
    expected.set(file, await observe());
    await cluster.delete();
  }
  await create(first);
  for (const file of files) {
    const { stdout: plan } = await cluster.kindred(["update", "cluster", "--config", file, "--ready"]);
    await eventually(async () => expect(await observe(), plan).toEqual(expected.get(file)), 30_000);
    expect((await cluster.kindred(["update", "cluster", "--config", file])).stdout).toContain(
      "already as asked",
    );
  }
});
