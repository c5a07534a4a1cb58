// A new API server answers for a second before it writes its own roles and turns ready, and the controllers take another
// to start. The addons and their first pods are written in that time. Whatever was not, the plain step then installs.
import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi, KubernetesObject } from "../../../../contract/cluster.ts";
import type { Config } from "../../../../contract/config.ts";
import type { ClusterApi } from "../../../kubernetes/api.ts";
import { runPhase } from "../../../node/kubeadm.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { type CorefileEdit, updateCorefile } from "../../../provision/corefile.ts";
import { awaitKindnet, writeCniConfigAtOnce } from "../../../speedups/pod-network.ts";
import { installCni, installStorage } from "../kubernetes.ts";
import { type AddonName, type Addons, isWanted, type KubeadmAddon, renderAddons } from "./addons.ts";
import { createObject } from "./create-object.ts";
import { assignPodCidrs, type Groundwork, layGroundwork, planGroundwork } from "./groundwork.ts";
import { firstPodOf, isOwner, labelWithRevision } from "./pods.ts";
import { CLUSTER_ADMIN, CONFIG_ACCESS } from "./roles.ts";

interface Request {
  readonly first: PreparedNode;
  readonly config: Config;
  readonly corefileEdit: Promise<CorefileEdit>;
}

export interface FirstObjects extends Request {
  readonly addons: Addons;
  /** With this, each addon also gets its first pod. */
  readonly groundwork: Groundwork | undefined;
}

/** The parts that were written whole. */
export type Written = ReadonlySet<AddonName | "roles">;

/** It needs the node's keys, and no API. */
export async function prepareFirstObjects(work: Work, request: Request): Promise<FirstObjects> {
  const { first, config } = request;
  const addons = await renderAddons(work, first, request);
  const groundwork = await work.optional("plan-first-pods", (work) =>
    planGroundwork(work, first, { config, addons }),
  );
  // CoreDNS need not wait for kindnet. A user's pod must, and none exists before `installWorkloads` has ended.
  if (groundwork)
    await work.optional("early-cni-config", (work) =>
      writeCniConfigAtOnce(first.handle, groundwork.podCidrs, work),
    );
  return { ...request, addons, groundwork };
}

/** For the moment at which the API server first answers. It does no harm if the controllers already run. */
export async function writeFirstObjects(
  work: Work,
  api: KubernetesApi,
  { config, addons, groundwork }: FirstObjects,
): Promise<Written> {
  const written = new Set<AddonName | "roles">();
  if (groundwork)
    void work.start((work) => work.optional("pod-cidrs", (work) => assignPodCidrs(work, api, groundwork)));

  await work.together(async (work) => {
    const roles = work.start((work) =>
      work.optional("first-roles", async (work) => {
        for (const role of [CLUSTER_ADMIN, ...(config.extensions.apiOnly ? [] : CONFIG_ACCESS)])
          await createObject(work, api, role);
        written.add("roles");
      }),
    );
    const nodeName = work.start(async (work) => {
      if (!groundwork) return undefined;
      const lay = (work: Work): Promise<string> =>
        layGroundwork(work, api, groundwork).then(() => groundwork.nodeName);
      return (await Promise.all([work.optional("first-pods", lay), roles]))[0];
    });
    await work.map(["kindnet", "kube-proxy", "coredns"] as const, async (name, work) => {
      const objects = addons[name];
      if (!objects) return;
      const write = (work: Work): Promise<void> => writeAddon(work, api, { objects, nodeName });
      await work.optional(`early-${name}`, async (work) => {
        await (name === "kindnet" ? work.step("Installing CNI", write) : write(work));
        written.add(name);
      });
    });
  });
  return written;
}

/** `nodeName` resolves once a pod can run on that node, or with `undefined` if pods are left to the controllers. */
async function writeAddon(
  work: Work,
  api: KubernetesApi,
  addon: { readonly objects: readonly KubernetesObject[]; readonly nodeName: Promise<string | undefined> },
): Promise<void> {
  for (const object of addon.objects.filter((each) => !isOwner(each))) await createObject(work, api, object);
  const nodeName = await addon.nodeName;
  for (const owner of addon.objects.filter(isOwner)) {
    const ahead = nodeName === undefined ? [] : firstPodOf(owner, nodeName);
    for (const object of [...ahead, owner]) await createObject(work, api, object);
  }
}

interface Progress {
  readonly objects: FirstObjects;
  readonly written: Written | undefined;
  /** kubeadm's other phases, which give its addon phases their rights. */
  readonly initFinished: Promise<unknown>;
}

/** For a ready API server. Once it resolves, the cluster has all its own workloads, and is fit for a user's pods. */
export async function installWorkloads(
  work: Work,
  api: ClusterApi,
  { objects, written = new Set(), initFinished }: Progress,
): Promise<void> {
  const { first, config, corefileEdit, addons, groundwork } = objects;
  if (config.extensions.apiOnly) return;
  const runAddonPhase = async (work: Work, name: KubeadmAddon): Promise<void> => {
    if (written.has(name) || !isWanted(first, name)) return;
    await initFinished;
    await runPhase(work, first, `addon/${name}`);
  };
  const daemonSets = [addons.kindnet ?? [], addons["kube-proxy"] ?? []].flat().filter(isOwner);
  await work.all(
    (work) =>
      written.has("roles") ||
      work.optional("startup-config-access", (work) => api.apply(CONFIG_ACCESS, work)),
    async (work) => {
      if (!written.has("kindnet")) await installCni(work, api, { first, config });
      if (groundwork) await awaitKindnet(first.handle, groundwork.podCidrs, work);
    },
    (work) => installStorage(work, api, first),
    (work) => runAddonPhase(work, "kube-proxy"),
    async (work) => {
      await runAddonPhase(work, "coredns");
      if (!written.has("coredns")) await updateCorefile(work, api, await corefileEdit);
    },
    (work) =>
      groundwork &&
      work.optional("revision-labels", (work) =>
        work.map(daemonSets, (daemonSet, work) => labelWithRevision(work, api, daemonSet)),
      ),
  );
}
