import { provisionBalancer } from "../../lifecycle/api-balancer/provision.ts";
import { clusterKubeconfig } from "../../parts/cluster/credentials.ts";
import { removeAddons, removeOwned } from "../../lifecycle/teardown.ts";
import { clusterExists } from "../../parts/cluster/discovery.ts";
import { membersOf } from "../../parts/cluster/members.ts";
import { needsBalancer, networkName } from "../../contract/names.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { Slot } from "../create/creation.ts";
import { ensureImageStep } from "../../lifecycle/pull-image.ts";
import { hasCode, messageOf } from "../../base/errors.ts";
import { mergeKubeconfig } from "../../parts/kubeconfig/files.ts";
import { nodeReady, waitFor } from "../../parts/kubernetes/readiness.ts";
import { emitterOf, withoutRepeatedWarnings } from "../../base/events.ts";
import type { Scope } from "../../contract/scope.ts";
import type { CreateOptions } from "../../contract/api.ts";
import { waitForBoot } from "../../parts/node/boot-gate.ts";
import { bootNode, inspectContainer, nodeHandle, type NodeHandle } from "../../parts/node/handle.ts";
import { newCallId, type Placement, removeCreated } from "../../lifecycle/provision/placement.ts";
import { configOfNode } from "../../plan/node-template.ts";
import { BALANCER_IMAGE, planNodeContainer } from "../../plan/containers.ts";
import { kubeletReported } from "../../lifecycle/resume/reported-since-boot.ts";
import { type Revival, revivalSteps } from "../../lifecycle/resume/steps.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import { runSteps, type Step, type StepContext } from "../../base/steps/runner.ts";
import { formatSeconds } from "../../base/steps/wait.ts";
import { readArchive, verifyArchives } from "../../parts/snapshot-store/archives.ts";
import type { SavedNode } from "../../parts/snapshot-store/manifest.ts";
import { deliverArchive, unpackChanges } from "../../parts/snapshot-store/node-files.ts";
import { checkHost, checkImage, checkOptions } from "./checks.ts";
import { placeNode, restoreNetwork } from "./network.ts";
import { openSnapshot, type StoredSnapshot } from "../../parts/snapshot-store/store.ts";

const NODES_AT_ONCE = 8;
const WAKE = "systemctl daemon-reload && systemctl start --no-block containerd kubelet multi-user.target";

interface Restoration extends Revival {
  readonly snapshot: StoredSnapshot;
  readonly options: CreateOptions;
  readonly engine: EngineInfo;
}

export async function restoreCluster<Cluster extends ClusterAccess>(
  scope: Scope,
  options: CreateOptions & { readonly fromSnapshot: string },
  clusterNamed: (name: string) => Cluster,
): Promise<Cluster> {
  const { signal = new AbortController().signal, retain = false } = options;
  const emit = withoutRepeatedWarnings(emitterOf(options));
  const snapshot = await openSnapshot(scope.env, options.fromSnapshot);
  checkOptions(snapshot, options);
  const { record } = snapshot.manifest;
  const cluster = clusterNamed(record.config.cluster.name);
  const host = await checkHost(snapshot, { scope, options }, { signal, emit });
  const slots: Pick<Revival, "stillRunning" | "members" | "api"> = {
    stillRunning: [],
    members: new Slot(),
    api: new Slot(),
  };
  const restoration = { ...host, ...slots, scope, options, snapshot, cluster, record, ready: options.ready };

  emit({ type: "info", message: `Restoring cluster "${cluster.name}" from snapshot "${snapshot.name}" ...` });
  await runSteps(stepsOf(restoration), { signal, emit, beforeRollback: () => Promise.resolve(!retain) });
  return cluster;
}

function stepsOf(restoration: Restoration): Step[] {
  const { snapshot, provider, cluster, scope, members } = restoration;
  const { waitMs = 0, kubeconfig } = restoration.options;
  const { nodes, record } = snapshot.manifest;
  const images = [...new Set(nodes.map((node) => configOfNode(record.config.cluster, node).image))];
  const pulls = images.map((image) => ensureImageStep(provider, image));
  if (needsBalancer(record.config.cluster.nodes)) {
    pulls.push({ ...ensureImageStep(provider, BALANCER_IMAGE), title: "Ensuring the balancer's image" });
  }
  return [
    { id: "verify", title: "Checking the snapshot", run: (context) => verifyArchives(snapshot, context) },
    ...pulls,
    {
      id: "check-images",
      needs: pulls.map(({ id }) => id),
      run: (context) =>
        Promise.all(images.map((image) => checkImage(provider, { snapshot, image }, context))),
    },
    {
      id: "nodes",
      title: "Restoring nodes",
      needs: ["verify", "check-images"],
      run: (context) => restoreNodes(restoration, context),
    },
    ...revivalSteps(restoration),
    {
      id: "wait",
      title: `Waiting ≤ ${formatSeconds(waitMs)} for control-plane = Ready`,
      needs: ["api"],
      skip: waitMs <= 0,
      run: (context) => waitForControlPlanes(restoration, { ...context, timeoutMs: waitMs }),
    },
    {
      id: "kubeconfig",
      needs: ["revived", "wait"],
      run: async (context) => {
        if (kubeconfig === false) return;
        const text = await clusterKubeconfig(cluster.name, members.value, context);
        await mergeKubeconfig(text, { path: kubeconfig, env: scope.env }, context);
      },
    },
  ];
}

async function restoreNodes(restoration: Restoration, context: StepContext): Promise<void> {
  const { provider, engine, cluster, scope } = restoration;
  const { manifest } = restoration.snapshot;
  const { record } = manifest;
  const callId = newCallId();
  context.onRollback(async () => {
    await removeCreated({ provider, callId });
    // Any node that is left belongs to another call, and so does all else under the cluster's name.
    if ((await cluster.nodes()).length > 0) return;
    await removeOwned(provider, { cluster: cluster.name, network: networkName(record.config) }, {});
  });
  const placement: Placement = {
    provider,
    engine,
    callId,
    network: await restoreNetwork(provider, manifest, context),
  };

  // One by one, so that of two calls with one name, the one that makes the first container wins.
  const placed: { id: string; node: SavedNode }[] = [];
  for (const node of manifest.nodes) {
    const spec = planNodeContainer(record, configOfNode(record.config.cluster, node));
    const id = await placeNode(placement, { manifest, node, spec }, context).catch((error: unknown) => {
      throw hasCode(error, "NAME_IN_USE") ? clusterExists(cluster.name, error) : error;
    });
    placed.push({ id, node });
  }
  context.onRollback(() => removeAddons(cluster, scope, { record, emit: context.emit }));

  const limits = { signal: context.signal, limit: NODES_AT_ONCE };
  const filled = await mapConcurrently(placed, (each, signal) => fillNode(restoration, each, signal), limits);
  const controlPlanes = filled.filter(({ role }) => role === "control-plane");
  const balancer = needsBalancer(record.config.cluster.nodes)
    ? [await provisionBalancer(placement, { config: record.config, controlPlanes }, context)]
    : [];
  // Together, so that no node backs off while it waits for another.
  await mapConcurrently(filled, (node, signal) => node.run({ argv: ["sh", "-c", WAKE] }, { signal }), limits);
  restoration.members.value = membersOf(cluster.name, [...filled, ...balancer]);
}

/** Boots a blank node, whose kubelet is dormant, and lays the saved files over it. */
async function fillNode(
  { provider, snapshot, options }: Restoration,
  { id, node }: { readonly id: string; readonly node: SavedNode },
  signal: AbortSignal,
): Promise<NodeHandle> {
  const boot = { signal, timeoutMs: options.bootTimeoutMs };
  await provider.containers.start(id, { signal });
  const handle = nodeHandle(provider, await inspectContainer(provider, id, { signal }));
  const tasks = [
    (signal: AbortSignal) => waitForBoot(provider, handle.container, { ...boot, signal }),
    (signal: AbortSignal) =>
      deliverArchive(provider, id, { ...node, archive: readArchive(snapshot, node.name), signal }),
  ];
  await mapConcurrently(tasks, (task, signal) => task(signal), { signal });
  await unpackChanges(handle, node.removed, { signal });
  if (handle.network.ipv4 === node.ipv4 && handle.network.ipv6 === node.ipv6) return handle;
  // The image's entrypoint fits a node's files to new addresses.
  await provider.containers.stop(id, { signal, graceSeconds: 0 });
  return bootNode(provider, id, boot);
}

async function waitForControlPlanes(
  { members, api }: Restoration,
  context: StepContext & { readonly timeoutMs: number },
): Promise<void> {
  const { controlPlanes } = members.value;
  const conditions = controlPlanes.flatMap((node) => [
    kubeletReported(api.value, node),
    nodeReady(api.value, node),
  ]);
  await waitFor(conditions, context).catch((error: unknown) => {
    if (!hasCode(error, "NOT_READY")) throw error;
    context.emit({ type: "warning", message: messageOf(error) });
  });
}
