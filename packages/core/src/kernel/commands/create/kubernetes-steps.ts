import { mapConcurrently } from "../../../base/concurrency.ts";
import type { Step } from "../../../base/steps/runner.ts";
import type { NodeRole } from "../../../contract/config.ts";
import { needsBalancer } from "../../../contract/names.ts";
import { connectApi } from "../../kubernetes/api.ts";
import { manifestOf } from "../../kubernetes/apply.ts";
import { admitWorkloads } from "../../kubernetes/taints.ts";
import { convertManifests, imageManifests } from "../../../kernel/manifests/convert.ts";
import { textOf } from "../../../kernel/manifests/documents.ts";
import type { NodeHandle } from "../../node/handle.ts";
import { notANodeImage } from "../../node/image-contract.ts";
import { initWithout } from "../../node/kubeadm-phases.ts";
import { joinControlPlane, joinWorker } from "../../node/kubeadm.ts";
import {
  cniManifest,
  HOST_PATH_STORAGE_CLASS,
  WANTS_PATCHING,
  withEndpoint,
} from "../../../plan/manifests.ts";
import { type Creation, membersSoFar } from "./creation.ts";

const JOINS_AT_ONCE = 8;

export function kubeadmInitStep(creation: Creation): Step {
  const { first, api } = creation;
  return {
    id: "kubeadm-init",
    title: "Starting control-plane",
    needs: ["prepare-first-node", "balancer"],
    skip: () => api.isSet,
    async run(context) {
      await initWithout(first.value, [], context);
      api.value = await connectApi(membersSoFar(creation), context);
    },
  };
}

export function untaintStep({ api, first, config }: Creation): Step {
  return {
    id: "untaint",
    needs: ["control-plane"],
    skip: config.cluster.nodes.length > 1,
    run: (context) => admitWorkloads(api.value, first.value.handle, context),
  };
}

export function installCniStep({ api, first, config }: Creation): Step {
  return {
    id: "install-cni",
    title: "Installing CNI",
    needs: ["kubeadm-init"],
    skip: config.cluster.networking.disableDefaultCNI,
    async run(context) {
      const { handle, imageFiles } = first.value;
      const label = "/kind/manifests/default-cni.yaml";
      const file = imageFiles.get("manifests/default-cni.yaml");
      if (!file) throw notANodeImage(handle, label);
      const text = cniManifest(textOf(file, label), config.cluster);
      const manifests = await imageManifests(handle, { label, text }, context);
      const daemonSet = text.includes(WANTS_PATCHING) && manifests.find(({ kind }) => kind === "DaemonSet");
      const patched = manifests.map((each) =>
        each === daemonSet ? { ...each, ...manifestOf(withEndpoint(each.text, config.cluster)) } : each,
      );
      const shown = patched.map((each) => each.text).join("\n---\n");
      context.emit({ type: "debug", level: 5, message: `CNI manifest:\n${shown}` });
      await api.value.applyManifests(patched, context);
    },
  };
}

export function installStorageStep({ api, first }: Creation): Step {
  return {
    id: "install-storage",
    title: "Installing StorageClass",
    needs: ["kubeadm-init"],
    async run(context) {
      const { handle, imageFiles } = first.value;
      const label = "/kind/manifests/default-storage.yaml";
      const file = imageFiles.get("manifests/default-storage.yaml");
      const message = "The node image has no storage manifest, so volumes will be plain host paths.";
      if (!file) context.emit({ type: "warning", message });
      const manifests = file
        ? await imageManifests(handle, { label, text: textOf(file, label) }, context)
        : [manifestOf(HOST_PATH_STORAGE_CLASS)];
      await api.value.applyManifests(manifests, context);
    },
  };
}

export function joinControlPlanesStep(creation: Creation): Step {
  return {
    id: "join-control-planes",
    title: "Joining more control-plane nodes",
    // etcd pauses while it gains a member, which would fail other steps' writes.
    needs: ["control-plane", "install-cni", "install-storage"],
    skip: !needsBalancer(creation.config.cluster.nodes),
    async run(context) {
      for (const node of joining(creation, "control-plane"))
        await joinControlPlane(node, creation.first.value.handle, context);
    },
  };
}

export function joinWorkersStep(creation: Creation): Step {
  return {
    id: "join-workers",
    title: "Joining worker nodes",
    needs: ["control-plane", "prepare-other-nodes"],
    skip: !creation.config.cluster.nodes.some(({ role }) => role === "worker"),
    run: ({ signal, emit }) =>
      mapConcurrently(joining(creation, "worker"), (node, signal) => joinWorker(node, { signal, emit }), {
        signal,
        limit: JOINS_AT_ONCE,
      }),
  };
}

export function manifestsStep({ api, first, manifests }: Creation): Step {
  return {
    id: "manifests",
    title: "Applying manifests",
    skip: manifests.length === 0,
    run: async (context) =>
      api.value.applyManifests(await convertManifests(first.value.handle, manifests, context), context),
  };
}

function joining({ others }: Creation, role: NodeRole): NodeHandle[] {
  return others.map(({ handle }) => handle).filter((node) => node.role === role);
}
