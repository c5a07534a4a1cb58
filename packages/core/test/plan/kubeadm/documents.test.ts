import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
// The helpers come first, as they replace the tuning in the modules below.
import { flags, plan, V1BETA3, V1BETA4 } from "./helpers.ts";
import { serializeDocuments } from "../../../src/plan/kubeadm/plan.ts";
import { parseYaml } from "../../../src/plan/yaml/parse.ts";
import { toJson } from "../../../src/plan/yaml/tree.ts";
import { SEEDED } from "../config/helpers.ts";

test("the first control plane gets kind's five documents", async () => {
  const { documents, warnings } = await plan({
    name: "c",
    featureGates: { B: false, A: true },
    runtimeConfig: { "z/v1": "true", "api/all": "false" },
    nodes: [{ labels: { tier: "web" } }],
  });
  const apiVersion = "kubeadm.k8s.io/v1beta3";
  const featureGates = { A: true, B: false };
  const gates = { "feature-gates": "A=true,B=false" };
  const localAPIEndpoint = { advertiseAddress: "192.0.2.2", bindPort: 6443 };
  const nodeRegistration = {
    criSocket: "unix:///run/containerd/containerd.sock",
    kubeletExtraArgs: {
      "node-ip": "192.0.2.2",
      "provider-id": "kind://podman/c/c-control-plane",
      "node-labels": "tier=web",
    },
  };
  expect(warnings).toEqual([]);
  expect(documents).toEqual([
    {
      apiVersion,
      kind: "ClusterConfiguration",
      kubernetesVersion: V1BETA3,
      clusterName: "c",
      controlPlaneEndpoint: "c-control-plane:6443",
      apiServer: {
        certSANs: ["localhost", "127.0.0.1"],
        extraArgs: { "runtime-config": "api/all=false,z/v1=true", ...gates },
      },
      controllerManager: { extraArgs: { ...gates, "enable-hostpath-provisioner": "true" } },
      scheduler: { extraArgs: gates },
      networking: { podSubnet: "10.244.0.0/16", serviceSubnet: "10.96.0.0/16" },
      etcd: { local: { extraArgs: { tuned: "yes" } } },
    },
    {
      apiVersion,
      kind: "InitConfiguration",
      bootstrapTokens: [{ token: "token" }],
      localAPIEndpoint,
      nodeRegistration,
      skipPhases: ["preflight"],
    },
    {
      apiVersion,
      kind: "JoinConfiguration",
      controlPlane: { localAPIEndpoint },
      nodeRegistration,
      discovery: {
        bootstrapToken: {
          apiServerEndpoint: "c-control-plane:6443",
          token: "token",
          unsafeSkipCAVerification: true,
        },
      },
      skipPhases: ["preflight"],
    },
    {
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      cgroupDriver: "systemd",
      cgroupRoot: "/kubelet",
      failSwapOn: false,
      imageGCHighThresholdPercent: 100,
      evictionHard: { "nodefs.available": "0%", "nodefs.inodesFree": "0%", "imagefs.available": "0%" },
      featureGates,
    },
    {
      apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
      kind: "KubeProxyConfiguration",
      mode: "iptables",
      featureGates,
      iptables: { minSyncPeriod: "1s" },
      conntrack: { maxPerCore: 0 },
    },
  ]);
});

test("from 1.36, pre-releases included, arguments are lists in kind's order", async () => {
  const config = { featureGates: { A: true }, networking: { ipFamily: "ipv6" } };
  const { ClusterConfiguration, KubeletConfiguration } = await plan(config, "v1.36.0-alpha.1");
  expect(ClusterConfiguration.apiVersion).toBe("kubeadm.k8s.io/v1beta4");
  expect(ClusterConfiguration.controllerManager.extraArgs).toEqual([
    { name: "feature-gates", value: "A=true" },
    { name: "enable-hostpath-provisioner", value: "true" },
    { name: "bind-address", value: "::" },
  ]);
  expect(flags(ClusterConfiguration.scheduler.extraArgs)).toEqual([
    "feature-gates=A=true",
    "bind-address=::1",
  ]);
  expect(KubeletConfiguration).toMatchObject({ address: "::", healthzBindAddress: "::" });
});

test("a worker does not join as a control plane", async () => {
  const { JoinConfiguration } = await plan({ nodes: [{}, { role: "worker" }] }, V1BETA4, { nodeIndex: 1 });
  expect(JoinConfiguration).not.toHaveProperty("controlPlane");
});

test.each([
  ["10.96.0.0/16,fd00::/112", "192.0.2.2,2001:db8::2"],
  ["fd00::/112,10.96.0.0/16", "2001:db8::2,192.0.2.2"],
])("with the service subnets %s, a node's addresses are %s", async (serviceSubnet, addresses) => {
  const { InitConfiguration } = await plan({ networking: { ipFamily: "dual", serviceSubnet } });
  expect(InitConfiguration.nodeRegistration.kubeletExtraArgs["node-ip"]).toBe(addresses);
  expect(InitConfiguration.localAPIEndpoint.advertiseAddress).toBe(addresses.split(",")[0]);
});

test("dual stack fails on a node without IPv6", async () => {
  const planned = plan({ networking: { ipFamily: "dual" } }, V1BETA3, { addresses: { ipv4: "192.0.2.2" } });
  await expect(planned).rejects.toThrow("kind-control-plane has no IPv6 address");
});

test("without kube-proxy, its document and its phase are left out", async () => {
  const { InitConfiguration, KubeProxyConfiguration } = await plan({ networking: { kubeProxyMode: "none" } });
  expect(InitConfiguration.skipPhases).toEqual(["preflight", "addon/kube-proxy"]);
  expect(KubeProxyConfiguration).toBeUndefined();
});

test("a rootless node leaves the host's sysctls alone", async () => {
  const config = { networking: { kubeProxyMode: "nftables" } };
  expect((await plan(config)).KubeProxyConfiguration.conntrack).toEqual({
    maxPerCore: 0,
    tcpBeLiberal: true,
  });
  const { KubeProxyConfiguration, KubeletConfiguration } = await plan(config, V1BETA3, { rootless: true });
  expect(KubeProxyConfiguration.conntrack).toEqual({
    maxPerCore: 0,
    tcpEstablishedTimeout: "0s",
    tcpCloseWaitTimeout: "0s",
  });
  expect(KubeletConfiguration.featureGates).toEqual({ KubeletInUserNamespace: true });
});

test.each([
  ["v1.34.3", 1, undefined],
  ["v1.35.0", 1, false],
  ["v1.35.0", 2, undefined],
] as const)("on %s with cgroup v%d, failCgroupV1 is %s", async (version, cgroupVersion, expected) => {
  expect((await plan({}, version, { cgroupVersion })).KubeletConfiguration.failCgroupV1).toBe(expected);
});

test.each([
  ["0.0.0.0", "127.0.0.1"],
  ["::", "::1"],
])("an API server on %s has a certificate for %s", async (apiServerAddress, loopback) => {
  const { ClusterConfiguration } = await plan({ networking: { apiServerAddress } });
  expect(ClusterConfiguration.apiServer.certSANs).toEqual(["localhost", apiServerAddress, loopback]);
});

test("any text survives being written, for YAML 1.1 and for Go", () => {
  const tricky = fc.constantFrom(
    "y",
    "No",
    "on",
    "~",
    "010",
    "0o7",
    "1e3",
    "1_0",
    "1:20",
    "<<",
    "=",
    "a\n---\nb",
    "\u0085",
    "\u2028",
    "\u007f",
  );
  const text = fc.oneof(tricky, fc.string(), fc.string({ unit: "binary" }));
  const property = fc.property(
    fc.array(fc.dictionary(text, text), { minLength: 1, maxLength: 3 }),
    (documents) => {
      const written = serializeDocuments(documents);
      expect(written).not.toMatch(/[\u007f-\u009f\u2028\u2029]/);
      expect(
        parseAllDocuments(written, { version: "1.1", merge: false }).map((document) => document.toJS()),
      ).toEqual(documents);
      expect(parseYaml(written, "patch").map(({ root }) => toJson(root))).toEqual(documents);
    },
  );
  fc.assert(property, SEEDED);
});
