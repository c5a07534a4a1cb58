// What the programs in a fake node do, as far as core can see.
import { parseAllDocuments } from "yaml";
import { ADMIN_CONF, TLS } from "./certificate.ts";

export const IMAGE = "example.test/node:v1.34.0";
export const DATA = "/var/precious";
const SAVED_FILES = ["/kind/kindred.json", DATA];
const CONTAINERD_CONFIG = "/etc/containerd/config.toml";
const FIRST_BOOT = "/usr/local/lib/kindred/first-boot";
const EMPTY_STORE = `x86_64\n--kindred--\n[plugins."io.containerd.cri.v1.images"]\nsnapshotter = "overlayfs"\n`;

const manifest = (kind, name) =>
  JSON.stringify({
    apiVersion: kind === "ConfigMap" ? "v1" : "apps/v1",
    kind,
    metadata: { name },
    spec: { template: { spec: { containers: [] } } },
  });

export function nodeImage(version) {
  const files = {
    "/kind/version": version,
    "/kind/manifests/default-cni.yaml": manifest("ConfigMap", "kindnetd"),
    "/kind/manifests/default-storage.yaml": manifest("ConfigMap", "storage"),
    "/etc/kubernetes/admin.conf": ADMIN_CONF,
    "/etc/kubernetes/pki/ca.crt": TLS.cert,
    [CONTAINERD_CONFIG]: "version = 2\n",
  };
  return { names: [IMAGE], files };
}

/** What a node does by itself as it starts: kubeadm's first phases, if their input is already there. */
export function bootNode(container) {
  if (container.readFile(`${FIRST_BOOT}/skip-flag`)) container.writeFile(`${FIRST_BOOT}/begun`, "");
}

export function nodePrograms(api, etcdMembers) {
  // Stands in for the one snapshot that a test takes.
  const saved = new Map();

  function register(container, kind) {
    const documents = parseAllDocuments(container.readFile("/kind/kubeadm.conf")).map((each) => each.toJS());
    const { name = container.spec.name } = documents.find(
      (document) => document.kind === kind,
    ).nodeRegistration;
    const override = name === container.spec.name ? "" : `--hostname-override=${name} `;
    container.writeFile(
      "/var/lib/kubelet/kubeadm-flags.env",
      `KUBELET_KUBEADM_ARGS="${override}--node-labels="\n`,
    );
    const conditions = [{ type: "Ready", status: "True", lastHeartbeatTime: "2999-01-01T00:00:00Z" }];
    api.objects.set(`/api/v1/nodes/${name}`, {
      metadata: { name },
      spec: { podCIDRs: ["10.244.0.0/24"] },
      status: { conditions },
    });
    api.objects.set("/api/v1/namespaces/default/serviceaccounts/default", {});
    api.objects.set("/api/v1/namespaces/kube-public/configmaps/cluster-info", {
      data: { "jws-kubeconfig-x": "" },
    });
    if (container.spec.labels["io.x-k8s.kind.role"] === "control-plane") etcdMembers.add(name);
  }

  return ({ container, argv }) => {
    const text = argv.join(" ");
    if (text.includes("CapEff")) return { stdout: "CapEff:\t000001ffffffffff\n" };
    if (text.startsWith("crictl images"))
      return { stdout: JSON.stringify({ images: [{ id: "sha256:1", repoTags: [IMAGE], repoDigests: [] }] }) };
    if (text.includes("containerd config dump")) return { stdout: EMPTY_STORE };
    const { name } = container.spec;
    if (text.includes("--format=posix"))
      saved.set(
        name,
        SAVED_FILES.map((path) => [path, container.readFile(path)]),
      );
    if (text.includes("--preserve-permissions"))
      for (const [path, content] of saved.get(name)) if (content) container.writeFile(path, content);
    if (text.endsWith(`${FIRST_BOOT} end`) && container.readFile(`${FIRST_BOOT}/begun`) !== undefined) {
      register(container, "InitConfiguration");
      return { stdout: "begun\n" };
    }
    if (text.startsWith("kubeadm init --")) register(container, "InitConfiguration");
    if (text.startsWith("kubeadm join")) register(container, "JoinConfiguration");
    if (text.includes("--print-manifest")) return { stdout: manifest("Deployment", "coredns") };
    if (text.endsWith("member/list"))
      return {
        stdout: JSON.stringify({
          members: [...etcdMembers].map((name) => ({ ID: name, name, peerURLs: [] })),
        }),
      };
    if (!text.endsWith("member/remove")) return undefined;
    etcdMembers.delete(JSON.parse(argv.at(-2)).ID);
    return { stdout: "{}" };
  };
}
