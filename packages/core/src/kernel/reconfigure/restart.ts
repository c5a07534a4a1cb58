// Takes one node out of service as far as a change needs, has its files written, and waits until it is back.
import { KindredError } from "../../base/errors.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { PortMapping } from "../../contract/provider/index.ts";
import { planNodeContainer, withHostPortsOf } from "../../plan/containers.ts";
import { parseKubernetesVersion } from "../../plan/kubeadm/version.ts";
import { limitsOf, ownSettings } from "../../plan/nodes.ts";
import { findMembers, type Members } from "../cluster/members.ts";
import { noteOf } from "../cluster/notes.ts";
import type { Context, Run } from "../context/context.ts";
import { connectApi } from "../kubernetes/api.ts";
import { readyTimeout, waitFor } from "../kubernetes/readiness.ts";
import { balanceOver } from "../membership/membership.ts";
import { reservedAddresses } from "../network/fixed-address.ts";
import { restartContainerd } from "../node/containerd.ts";
import { bootedNode, type NodeHandle } from "../node/handle.ts";
import { startContainer } from "../node/start.ts";
import { mountPoint } from "../node/user-mounts.ts";
import { fitToHost } from "../power/resume.ts";
import { stopNodes } from "../power/stop-nodes.ts";
import { kubeletReported, podsReported, releaseDeadLeases } from "../power/waits.ts";
import { confirmChosenPorts } from "../provision/confirm-ports.ts";
import { placementOf } from "../remake/cluster.ts";
import { requireRenaming } from "../remake/former.ts";
import { remakeNode } from "../remake/node.ts";
import { saveNodeFiles } from "../remake/protect.ts";
import { bridgeApiService } from "../speedups/service-bridge.ts";
import { configOf, documentsOf, type NodeFacts } from "./documents.ts";
import { keepSavedFiles, leftBehind, type Move } from "./files.ts";
import { awaitHealth, probesOf, PROXY_PROBE } from "./health.ts";
import { needsNewContainer, setLimits } from "./limits.ts";
import type { NodeChange } from "./plan.ts";
import { holdKubelet, startKubelet, stopPrograms } from "./programs.ts";

/** With fewer, etcd takes no writes while one is away. */
const CONTROL_PLANES_TO_SPARE_ONE = 3;

export interface Restart extends Omit<Move, "facts"> {
  readonly change: NodeChange;
  /** The host ports that a new container gets, where any would do. */
  readonly ports: readonly PortMapping[];
  readonly hasProxy: boolean;
  /** The node may be half changed, so its files and its image need not match. */
  readonly isRepair: boolean;
  readonly bootTimeoutMs?: number | undefined;
  write(run: Run, node: NodeHandle, facts: NodeFacts): Promise<void>;
}

export async function restartNode(run: Run, former: NodeHandle, restart: Restart): Promise<NodeHandle> {
  const { to } = restart;
  const limits = limitsOf(
    to.record.config,
    configOf({ name: former.name, role: former.role as NodeRole }, to),
  );
  // A node that was given a limit in place cannot be put back in place.
  const isLifted = needsNewContainer(
    await run.provider.info(run),
    ownSettings(former.container.labels).limits,
    limits,
  );
  const change = { ...restart.change, remakes: restart.change.remakes || isLifted };
  if (!change.remakes) await setLimits(run, former, limits);
  const restartsKubelet = change.restarts.includes("kubelet");
  const losesApi =
    former.role === "control-plane" && (change.remakes || change.restarts.includes("kube-apiserver"));
  const handOver = async (run: Run): Promise<void> => {
    if (losesApi && former.running) await handOverApi(run, former, { ...restart, change });
  };

  let node = former;
  if (change.remakes)
    node = await boot(run, await remake(run, former, { ...restart, change, handOver }), restart);
  else if (!former.running) node = await boot(run, former, restart);
  else await handOver(run);
  const hasBooted = node !== former;

  if (restartsKubelet) await stopPrograms(node, [], run);
  const facts = await factsOf(run, node);
  await restart.write(run, node, facts);
  if (change.restarts.includes("containerd")) await restartContainerd(node, run);
  if (!restartsKubelet && !hasBooted) return node;
  if (restartsKubelet) await stopPrograms(node, change.restarts, run);
  const since = restartsKubelet ? await startKubelet(node, run) : (node.container.startedAt ?? "");

  await run.all(
    async (run) => {
      const probes = await probesOf(node, documentsOf(facts, to), run);
      await awaitHealth(run, node, { probes: restart.hasProxy ? [...probes, PROXY_PROBE] : probes, since });
    },
    (run) => hasBooted && resume(run, node, to.record),
  );
  const members = await findMembers(run.provider, run.cluster.name, run);
  if (losesApi || restart.isRepair) await balanceOverAll(run, members, to.record);
  if (hasBooted) await awaitReports(run, node, { members, record: to.record });
  return node;
}

/** Of a node that runs. */
export async function factsOf({ scope, provider, signal }: Context, node: NodeHandle): Promise<NodeFacts> {
  const [engine, version] = await Promise.all([
    provider.info({ signal }),
    node.readFile("/kind/version", { signal }),
  ]);
  return {
    name: node.name,
    role: node.role as NodeRole,
    addons: scope.addons,
    engine,
    version: parseKubernetesVersion(String(version)),
    providerName: provider.name,
    addresses: node.network,
  };
}

/** Refuses a node whose container cannot be made again. */
export function checkRemakable({ provider }: Context, node: NodeHandle, { controlPlanes }: Members): void {
  requireRenaming(provider);
  const further = node.container.networks.find(({ name }) => name !== node.network.name);
  if (further) {
    const message = `node "${node.name}" is also on network "${further.name}", and its new container would not be`;
    throw new KindredError("UNSUPPORTED", message, {
      remedy: `Run \`${provider.name} network disconnect ${further.name} ${node.name}\`, repeat the command, and connect it again.`,
    });
  }
  if (node.role === "worker" || controlPlanes.length === 1 || reservedAddresses(node.container.labels))
    return;
  const message = `etcd knows node "${node.name}" by an address that is not fixed, so a new container might not get it`;
  throw new KindredError("ADDRESSES_MOVED", message, {
    remedy: "A cluster that kindred creates while its network is unused keeps its addresses.",
  });
}

async function balanceOverAll(context: Context, members: Members, record: ClusterRecord): Promise<void> {
  const { balancer, controlPlanes } = members;
  if (balancer?.running && controlPlanes.length >= CONTROL_PLANES_TO_SPARE_ONE)
    await balanceOver(controlPlanes, { balancer, record }, context);
}

/** The balancer stops choosing the node. Its API server then sends its clients away, and its etcd passes on the lead. */
async function handOverApi(run: Run, node: NodeHandle, { change, from }: Restart): Promise<void> {
  const { balancer, controlPlanes } = await findMembers(run.provider, run.cluster.name, run);
  if (!balancer?.running || controlPlanes.length < CONTROL_PLANES_TO_SPARE_ONE) return;
  const others = controlPlanes.filter(({ name }) => name !== node.name);
  await balanceOver(others, { balancer, record: from.record }, run);
  await run.optional("hand-over", (run) =>
    stopPrograms(node, change.remakes ? ["etcd", "kube-apiserver"] : ["kube-apiserver"], run),
  );
}

async function remake(
  run: Run,
  former: NodeHandle,
  {
    from,
    to,
    change,
    ports,
    isRepair,
    handOver,
  }: Restart & { readonly handOver: (run: Run) => Promise<void> },
): Promise<Pick<NodeHandle, "container" | "network">> {
  const identity = { name: former.name, role: former.role as NodeRole };
  const note = noteOf(run.cluster.name, former.container);
  const nextMounts = configOf(identity, to).extraMounts.map(({ containerPath }) => mountPoint(containerPath));
  const beforeShutdown = async (run: Run): Promise<void> => {
    if (change.restarts.includes("kubelet")) await holdKubelet(former, run);
    await saveNodeFiles(run, former, from.record);
    await keepSavedFiles(run, former);
  };
  const container = await remakeNode(run, note, {
    placement: await placementOf(run, note),
    plan: () => withHostPortsOf(planNodeContainer(to.record, configOf(identity, to)), ports),
    record: isRepair ? to.record : undefined,
    without: await leftBehind(run, identity, { from, to, change }),
    async stop(run) {
      await handOver(run);
      await stopNodes(run, [former], { isWholeCluster: false, nextMounts, beforeShutdown });
      run.progress("moving its data to a new container");
    },
  });
  return { container, network: former.network };
}

async function boot(
  { provider, signal, progress }: Context,
  node: Pick<NodeHandle, "container" | "network">,
  { bootTimeoutMs }: Restart,
): Promise<NodeHandle> {
  progress("booting");
  await startContainer(provider, node, { signal });
  return bootedNode(provider, node.container.id, { signal, timeoutMs: bootTimeoutMs });
}

/** What a start does for a node, beside its programs. */
async function resume(run: Run, node: NodeHandle, record: ClusterRecord): Promise<void> {
  const { extensions, cluster } = record.config;
  if (!extensions.plain && !extensions.apiOnly) {
    await run.optional("bridge", async (run) => {
      const members = await findMembers(run.provider, run.cluster.name, run);
      await bridgeApiService(node, { members, serviceSubnet: cluster.networking.serviceSubnet }, run);
    });
  }
  await fitToHost(run, [node], record);
  await saveNodeFiles(run, node, record);
  await run.hooks((hooks) => hooks.startEnding?.(run, [node]));
  await confirmChosenPorts(run, (port) => port.node === node.name);
}

/** Until the kubelet has reported, the API shows the node and its pods as they were before the boot. */
async function awaitReports(
  run: Run,
  node: NodeHandle,
  { members, record }: { readonly members: Members; readonly record: ClusterRecord },
): Promise<void> {
  if (record.config.extensions.apiOnly) return;
  const api = await connectApi(members, { signal: run.signal, isStarting: true });
  await run.optional("release-leases", (run) => releaseDeadLeases(api, members.controlPlanes, run));
  const { signal, progress } = run;
  const reported = [kubeletReported(api, node), podsReported(api, node)];
  await waitFor(reported, { signal, progress, timeoutMs: readyTimeout({}) });
}
