import type { KubernetesObject } from "../cluster/types.ts";
import { renderCoreDns } from "./coredns.ts";
import { finishControlPlane, runPhase, startControlPlane } from "./control-plane.ts";
import { ignoring } from "../errors.ts";
import { poll } from "../steps/wait.ts";
import { joinControlPlane, joinWorker } from "../node/kubeadm.ts";
import type { NodeHandle } from "../node/handle.ts";
import { notANodeImage } from "../node/image-contract.ts";
import { mapConcurrently } from "../steps/concurrency.ts";
import type { Step, StepContext } from "../steps/runner.ts";
import { type Creation } from "./creation.ts";
import { cniObjects, HOST_PATH_STORAGE_CLASS, parseManifest } from "./manifests.ts";
import { admitWorkloads } from "./taints.ts";

const JOINS_AT_ONCE = 8;
/** After this, the join itself waits, and explains any failure. */
const SIGNATURE_PATIENCE_MS = 20_000;

/** From prepared nodes to a cluster. */
export function kubernetesSteps(creation: Creation): Step[] {
  const { nodes, networking } = creation.config.cluster;
  const count = (role: string): number => nodes.filter((node) => node.role === role).length;
  const joining = (role: string): NodeHandle[] =>
    creation.others.map(({ handle }) => handle).filter((node) => node.role === role);

  let dns: KubernetesObject[] = [];

  return [
    {
      id: "api-server",
      title: "Starting control-plane",
      needs: ["prepare-first-node", "balancer"],
      run: async (context) => (creation.api.value = await startControlPlane(creation, context)),
    },
    {
      id: "install-proxy",
      title: "Installing kube-proxy",
      needs: ["api-server"],
      skip: networking.kubeProxyMode === "none",
      run: (context) => runPhase(creation.first.value, "addon/kube-proxy", context),
    },
    {
      id: "kubeadm-init",
      title: "Configuring control-plane",
      needs: ["api-server"],
      run: (context) => finishControlPlane(creation.first.value, context),
    },
    {
      id: "render-dns",
      needs: ["lull"],
      run: async (context) => (dns = await renderCoreDns(creation.first.value, context)),
    },
    {
      id: "install-dns",
      title: "Installing CoreDNS",
      needs: ["api-server", "render-dns"],
      run: ({ signal }) => creation.api.value.apply(dns, { signal }),
    },
    { id: "api", needs: ["kubeadm-init"] },
    {
      id: "untaint",
      needs: ["kubeadm-init"],
      skip: nodes.length > 1,
      run: (context) => admitWorkloads(creation.api.value, creation.first.value.handle.name, context),
    },
    {
      id: "install-cni",
      title: "Installing CNI",
      needs: ["api-server"],
      skip: networking.disableDefaultCNI,
      run: (context) => installCni(creation, context),
    },
    {
      id: "install-storage",
      title: "Installing StorageClass",
      needs: ["api-server"],
      run: (context) => installStorage(creation, context),
    },
    {
      id: "join-token",
      needs: ["kubeadm-init"],
      skip: nodes.length === 1,
      run: (context) => awaitSignedClusterInfo(creation, context),
    },
    {
      id: "join-control-planes",
      title: "Joining more control-plane nodes",
      // etcd pauses while it gains a member, which would fail other steps' writes.
      needs: [
        "join-token",
        "install-proxy",
        "install-cni",
        "install-dns",
        "install-storage",
        "startup-config-access",
      ],
      skip: count("control-plane") === 1,
      run: async (context) => {
        for (const node of joining("control-plane"))
          await joinControlPlane(node, creation.first.value.handle, context);
      },
    },
    {
      id: "join-workers",
      title: "Joining worker nodes",
      needs: ["join-token", "prepare-other-nodes"],
      skip: count("worker") === 0,
      run: ({ signal, emit }) =>
        mapConcurrently(joining("worker"), (node, signal) => joinWorker(node, { signal, emit }), {
          signal,
          limit: JOINS_AT_ONCE,
        }),
    },
    {
      id: "nodes",
      needs: ["untaint", "install-cni", "install-proxy", "join-control-planes", "join-workers"],
    },
  ];
}

/** A join that comes before the controller manager has signed the token's discovery data sleeps for 5 s. */
async function awaitSignedClusterInfo({ api }: Creation, { signal }: StepContext): Promise<void> {
  const deadline = performance.now() + SIGNATURE_PATIENCE_MS;
  const path = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
  const isSigned = async (): Promise<boolean> => {
    const info = await api.value.request({ path }, { signal }).catch(ignoring("NOT_FOUND", "API_ERROR"));
    const { data = {} } = (info ?? {}) as { data?: object };
    return Object.keys(data).some((key) => key.startsWith("jws-")) || performance.now() > deadline;
  };
  await poll(isSigned, { signal, intervalMs: 100 });
}

async function installCni({ api, first, config }: Creation, { signal, emit }: StepContext): Promise<void> {
  const manifest = first.value.imageFiles.get("manifests/default-cni.yaml");
  if (!manifest) throw notANodeImage(first.value.handle, "/kind/manifests/default-cni.yaml");
  const objects = cniObjects(manifest.toString(), config.cluster);
  emit({ type: "debug", level: 5, message: `CNI manifest:\n${JSON.stringify(objects, undefined, 2)}` });
  await api.value.apply(objects, { signal });
}

async function installStorage({ api, first }: Creation, { signal, emit }: StepContext): Promise<void> {
  const manifest = first.value.imageFiles.get("manifests/default-storage.yaml");
  if (!manifest) {
    emit({
      type: "warning",
      message: "The node image has no storage manifest, so volumes will be plain host paths.",
    });
  }
  await api.value.apply(manifest ? parseManifest(manifest.toString()) : [HOST_PATH_STORAGE_CLASS], {
    signal,
  });
}
