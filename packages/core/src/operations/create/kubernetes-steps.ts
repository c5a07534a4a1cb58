import { connectApi } from "../../parts/kubernetes/api.ts";
import type { NodeHandle } from "../../parts/node/handle.ts";
import { notANodeImage } from "../../parts/node/image-contract.ts";
import { joinControlPlane, joinWorker } from "../../parts/node/kubeadm.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import { type Creation, membersSoFar } from "./creation.ts";
import { cniObjects, HOST_PATH_STORAGE_CLASS, parseManifest } from "../../plan/manifests.ts";
import { initWithout } from "../../parts/node/kubeadm-phases.ts";
import { admitWorkloads } from "../../parts/kubernetes/taints.ts";

const JOINS_AT_ONCE = 8;

/** From prepared nodes to a cluster. */
export function kubernetesSteps(creation: Creation): Step[] {
  const { nodes, networking } = creation.config.cluster;
  const count = (role: string): number => nodes.filter((node) => node.role === role).length;
  const joining = (role: string): NodeHandle[] =>
    creation.others.map(({ handle }) => handle).filter((node) => node.role === role);

  return [
    {
      id: "kubeadm-init",
      title: "Starting control-plane",
      needs: ["prepare-first-node", "balancer"],
      skip: () => creation.api.isSet,
      async run(context) {
        await initWithout(creation.first.value, [], context);
        creation.api.value = await connectApi(membersSoFar(creation), context);
      },
    },
    { id: "control-plane", needs: ["kubeadm-init"] },
    {
      id: "untaint",
      needs: ["control-plane"],
      skip: nodes.length > 1,
      run: (context) => admitWorkloads(creation.api.value, creation.first.value.handle.name, context),
    },
    {
      id: "install-cni",
      title: "Installing CNI",
      needs: ["kubeadm-init"],
      skip: networking.disableDefaultCNI,
      run: (context) => installCni(creation, context),
    },
    {
      id: "install-storage",
      title: "Installing StorageClass",
      needs: ["kubeadm-init"],
      run: (context) => installStorage(creation, context),
    },
    {
      id: "join-control-planes",
      title: "Joining more control-plane nodes",
      // etcd pauses while it gains a member, which would fail other steps' writes.
      needs: ["control-plane", "install-cni", "install-storage"],
      skip: count("control-plane") === 1,
      run: async (context) => {
        for (const node of joining("control-plane"))
          await joinControlPlane(node, creation.first.value.handle, context);
      },
    },
    {
      id: "join-workers",
      title: "Joining worker nodes",
      needs: ["control-plane", "prepare-other-nodes"],
      skip: count("worker") === 0,
      run: ({ signal, emit }) =>
        mapConcurrently(joining("worker"), (node, signal) => joinWorker(node, { signal, emit }), {
          signal,
          limit: JOINS_AT_ONCE,
        }),
    },
    { id: "api", needs: ["control-plane", "join-control-planes"] },
    { id: "nodes", needs: ["api", "untaint", "join-workers"] },
  ];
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
