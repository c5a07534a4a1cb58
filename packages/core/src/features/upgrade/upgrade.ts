import { ignoring, KindredError } from "../../base/errors.ts";
import type { ClusterAccess, ClusterRecord } from "../../contract/cluster.ts";
import { requireNodes } from "../../kernel/cluster/api-only.ts";
import { findMembers, type Members } from "../../kernel/cluster/members.ts";
import { noteOf, prunedContainers } from "../../kernel/cluster/notes.ts";
import { changeCluster, openForChange } from "../../kernel/commands/change.ts";
import type { LiveCluster, Run, Scope } from "../../kernel/context/context.ts";
import { readyTimeout, usable, waitFor } from "../../kernel/kubernetes/readiness.ts";
import { inspectContainer, type NodeHandle } from "../../kernel/node/handle.ts";
import { servicesSettled } from "../../kernel/power/waits.ts";
import { listHelpers } from "../../kernel/provision/openings.ts";
import { reconnect } from "../../kernel/reconfigure/cluster.ts";
import { type Documents, documentsOf } from "../../kernel/reconfigure/documents.ts";
import { MANIFESTS } from "../../kernel/reconfigure/health.ts";
import { kubeadm, writeConfig } from "../../kernel/reconfigure/kubeadm.ts";
import type { NodeTarget } from "../../kernel/reconfigure/mark.ts";
import { changeNode, changesNothing, planRunningNode } from "../../kernel/reconfigure/node.ts";
import { rewriteDns, rewriteProxy, uploadConfig } from "../../kernel/reconfigure/objects.ts";
import { factsOf } from "../../kernel/reconfigure/restart.ts";
import { putBackNodes } from "../../kernel/reconfigure/settle.ts";
import { noteHelpers } from "../../kernel/remake/protect.ts";
import { runOperation } from "../../kernel/run/operation.ts";
import { isAtLeast } from "../../plan/kubeadm/version.ts";
import { readOwnSettings } from "../../plan/nodes.ts";
import { withChosenImage } from "../../plan/published-images.ts";
import { readImageManifests, upgradeImageObjects } from "./image-objects.ts";
import { planUpgrade, type UpgradePlan } from "./plan.ts";
import type { Upgraded, UpgradeOptions } from "./types.ts";

/** A cluster that is not usable by then is upgraded all the same, and need not be usable afterwards. */
const SETTLING_MS = 30_000;
/** The nodes have done these. kubeadm's own checks would also pull an image, and run a Job. */
const DONE_PHASES = "--skip-phases=preflight,control-plane,kubelet-config,addon";

export async function upgradeCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: UpgradeOptions,
): Promise<Upgraded> {
  const image = chosenImage(options);
  return runOperation({ command: "upgrade cluster", scope, cluster, options }, async (run) => {
    const open = await openForChange(run, "upgrade cluster");
    const { record: from, unfinished } = open;
    requireNodes(from, "upgrade cluster");
    const plan = await planUpgrade(run, open, { ...options, image });
    const { to, version } = plan;
    const last = plan.nodes.findLast(({ getsImage }) => getsImage);
    if (!last && !unfinished) return { version: version.text, changed: false };

    const live = await reconnect(run);
    const event = { live, from: from.config, to: to.config, readsFiles: false, followsKill: false };
    await run.hooks((hooks) => hooks.prepareUpdate?.(run, event));
    const wasUsable = unfinished?.wasUsable ?? (await isUsable(run, live));
    const formerManifests =
      unfinished?.formerManifests ?? (last && (await readImageManifests(run, last.node))) ?? {};

    // A later member of etcd is put back even after the commit, which drops the undos of the change itself.
    const { onUndo } = run;
    await changeCluster(
      run,
      { command: "upgrade cluster", from, to, formerManifests, wasUsable },
      async (run, commit) => {
        let failure: unknown;
        onUndo((run) => putBackNodes(run, failure));
        try {
          await upgradeNodes(run, plan, options);
          if (wasUsable && !unfinished?.isCommitted) await awaitUsable(run);
          await upgradeEtcd(run, plan, commit);
        } catch (error) {
          throw (failure = error);
        }
        const live = await reconnect(run);
        const documents = await documentsFor(run, live.members.controlPlane, to);
        await run.step("Upgrading kubeadm's own objects", (run) =>
          upgradeKubeadm(run, live.members, { ...plan, documents }),
        );
        if (plan.isWhole) {
          await run.step("Upgrading kube-proxy, CoreDNS, the pod network and the storage", async (run) => {
            await rewriteProxy(run, live, documents);
            await rewriteDns(run, live, documents);
            const manifests = await readImageManifests(run, live.members.controlPlane);
            await upgradeImageObjects(run, live.api, {
              from: formerManifests,
              to: manifests,
              cluster: to.config.cluster,
            });
          });
        }
        await moveHelpers(run, live.members);
      },
    );
    // Nothing is left to repeat, so a failure here must not keep `update cluster` from mending its cause.
    if (wasUsable) await awaitUsable(run);
    return { version: version.text, changed: true };
  });
}

function chosenImage({ image, kubernetesVersion }: UpgradeOptions): string {
  const chosen = readOwnSettings(
    { image: withChosenImage({ image, kubernetesVersion }).image },
    "worker",
  ).image;
  if (chosen !== undefined) return chosen;
  throw new KindredError("INVALID_ARGUMENT", "an upgrade needs a Kubernetes version or an image", {
    remedy: "Give one, as in --kubernetes-version 1.35 or --image kindest/node:v1.35.0.",
  });
}

async function upgradeNodes(
  run: Run,
  { nodes, version }: UpgradePlan,
  { bootTimeoutMs }: UpgradeOptions,
): Promise<void> {
  for (const planned of nodes.filter((each) => !changesNothing(each))) {
    const change = (run: Run): Promise<void> => changeNode(run, planned, { bootTimeoutMs });
    await (planned.getsImage
      ? run.step(`Upgrading ${planned.node.name} to ${version.text}`, change)
      : change(run));
  }
}

/** Once the first member has started on its new version, no node is put back. */
async function upgradeEtcd(run: Run, { nodes }: UpgradePlan, commit: () => Promise<unknown>): Promise<void> {
  const members = await findMembers(run.provider, run.cluster.name, run);
  for (const [index, node] of members.controlPlanes.entries()) {
    const planned = await planRunningNode(run, node, { target: nodes[index]?.target as NodeTarget });
    if (await hasFormerEtcd(run, node, documentsOf(planned.facts, planned.target))) {
      const change = {
        ...planned.change,
        rewrites: ["etcd"],
        restarts: ["kubelet", "etcd", "kube-apiserver"],
      } as const;
      await run.step(`Upgrading etcd on ${node.name}`, (run) =>
        changeNode(run.uncancellable(), { ...planned, change }, { isOneWay: true }),
      );
    }
    await commit();
  }
}

async function hasFormerEtcd(run: Run, node: NodeHandle, documents: Documents): Promise<boolean> {
  const manifest = await node.readFile(`${MANIFESTS}/etcd.yaml`, run).catch(ignoring("NOT_FOUND"));
  if (!manifest) return false;
  const images = await kubeadm(run, node, [
    "config",
    "images",
    "list",
    await writeConfig(run, node, documents),
  ]);
  const wanted = /^\S+\/etcd:\S+$/m.exec(images)?.[0];
  return wanted !== undefined && !String(manifest).includes(`image: ${wanted}\n`);
}

/** `kubeadm upgrade` brings the roles and the other changes of a new version. Before 1.32 it has no phases. */
async function upgradeKubeadm(
  run: Run,
  { controlPlane, controlPlanes }: Members,
  { version, documents }: UpgradePlan & { readonly documents: Documents },
): Promise<void> {
  // It reads the config from the cluster, where that may have an API version which it no longer knows.
  await uploadConfig(run, controlPlane, documents);
  if (!isAtLeast(version, 32)) return;
  await kubeadm(run, controlPlane, ["upgrade", "apply", version.text, "--yes", DONE_PHASES]);
  for (const node of controlPlanes)
    if (node !== controlPlane) await kubeadm(run, node, ["upgrade", "node", DONE_PHASES]);
}

async function documentsFor(run: Run, node: NodeHandle, record: ClusterRecord): Promise<Documents> {
  return documentsOf(await factsOf(run, node), { record, own: {} });
}

/** The helper of an added port runs its node's image, and would keep the former one from being removed. */
async function moveHelpers(run: Run, { nodes }: Members): Promise<void> {
  const { provider, cluster } = run;
  await noteHelpers(run, undefined);
  // A killed upgrade may have removed one already.
  const notes = await prunedContainers(provider, cluster.name, run);
  for (const { container, port } of await listHelpers(run)) {
    const note = noteOf(cluster.name, await inspectContainer(provider, container.id, run));
    const image = nodes.find(({ name }) => name === port?.node)?.image ?? note.image;
    const isNoted = notes.some(({ name }) => name === note.name);
    if (image !== note.image && !isNoted) notes.push(note);
  }
  const image = nodes[0]?.image;
  for (const note of notes)
    await run.hooks((hooks) => hooks.helperPruned?.(run, { ...note, image: image ?? note.image }));
  await run.hooks((hooks) => hooks.startEnding?.(run, nodes));
}

async function isUsable({ signal }: Run, { api, members }: LiveCluster): Promise<boolean> {
  const wait = waitFor(usable(api, members.nodes), { signal, timeoutMs: SETTLING_MS });
  return (await wait.then(() => true, ignoring("NOT_READY"))) ?? false;
}

function awaitUsable(run: Run): Promise<void> {
  return run.step("Waiting for nodes and DNS", async (run) => {
    const { api, members } = await reconnect(run);
    const conditions = [
      ...usable(api, members.nodes),
      ...members.nodes.map((node) => servicesSettled(api, node)),
    ];
    await waitFor(conditions, { signal: run.signal, progress: run.progress, timeoutMs: readyTimeout({}) });
  });
}
