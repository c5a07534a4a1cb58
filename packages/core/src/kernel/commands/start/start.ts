import { hasCode, ignoring, KindredError, messageOf } from "../../../base/errors.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import type { KubeconfigOptions, StartOptions } from "../../../contract/operations.ts";
import { isApiOnly } from "../../cluster/api-only.ts";
import { apiEndpoint, clusterKubeconfig, publishedEndpoint, serverUrl } from "../../cluster/credentials.ts";
import { clusterPruned } from "../../cluster/discovery.ts";
import {
  findMembers,
  type Members,
  membersOf,
  requireMember,
  requireRunning,
} from "../../cluster/members.ts";
import { type Note, prunedContainers } from "../../cluster/notes.ts";
import { readRecord } from "../../cluster/record.ts";
import { addonsReady } from "../../context/addons.ts";
import type { Context, Run, Scope } from "../../context/context.ts";
import { refreshKubeconfigs } from "../../kubeconfig/files.ts";
import { connectApi } from "../../kubernetes/api.ts";
import { apiReady, controllersWork, readyTimeout, usable, waitFor } from "../../kubernetes/readiness.ts";
import { reservedAddresses } from "../../network/fixed-address.ts";
import { bootedNode, type NodeHandle } from "../../node/handle.ts";
import { startContainer } from "../../node/start.ts";
import { renewCertificates } from "../../power/certificates.ts";
import { kubeletReported, podsReported, servicesSettled } from "../../power/waits.ts";
import { BOOTS_AT_ONCE, fitToHost, resumeCluster } from "../../power/resume.ts";
import { confirmChosenPorts } from "../../provision/confirm-ports.ts";
import { settleChange } from "../../reconfigure/settle.ts";
import { isOfBalancer, remakeBalancer, remakePruned } from "../../remake/cluster.ts";
import { saveNodeFiles } from "../../remake/protect.ts";
import { runOperation } from "../../run/operation.ts";
import { checkAddresses, dependsOnStartOrder, mendNetwork, startInFormerOrder } from "./network.ts";

/** `check` may refuse the cluster. It runs under the lock, before anything is started. */
export function startCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: StartOptions,
  check?: (run: Run, members: Members) => Promise<void>,
): Promise<void> {
  return runOperation({ command: "start cluster", scope, cluster, options }, async (run) => {
    const pruned = await prunedContainers(run.provider, cluster.name, run);
    await remakePruned(run, pruned);
    const prunedBalancer = pruned.find(isOfBalancer);
    const found = await findMembers(run.provider, cluster.name, run);
    // A pruned balancer's successor may be half made.
    const before = prunedBalancer ? membersOf(cluster.name, found.nodes) : found;
    await check?.(run, before);

    const booted = await run.step("Starting nodes", (run) =>
      startMembers(run, before, { prunedBalancer, bootTimeoutMs: options.bootTimeoutMs }),
    );
    const members = await settleChange(run, booted);
    run.watch(members.containers);
    const formerPort = (publishedEndpoint(prunedBalancer?.ports ?? []) ?? apiEndpoint(before))?.port;
    await resumeCluster(run, members, {
      ready: options.ready,
      stillRunning: before.nodes.filter(({ container }) => container.running).map(({ name }) => name),
      onRenewed: (run) => refreshKubeconfig(run, members, { kubeconfig: options.kubeconfig, formerPort }),
    });
  });
}

async function startMembers(
  run: Run,
  before: Members,
  {
    prunedBalancer,
    bootTimeoutMs,
  }: Pick<StartOptions, "bootTimeoutMs"> & { readonly prunedBalancer: Note | undefined },
): Promise<Members> {
  const { name } = run.cluster;
  await mendNetwork(run, before, before.containers);
  await run.hooks((hooks) => hooks.nodesStarting?.(run, before.nodes));
  if (dependsOnStartOrder(before)) await startInFormerOrder(run, before, (node) => start(run, node));
  const booted = await run.map(before.containers, (node, run) => boot(run, node, bootTimeoutMs), {
    limit: BOOTS_AT_ONCE,
  });
  if (prunedBalancer)
    booted.push(
      await remakeBalancer(run, prunedBalancer, membersOf(name, booted)).catch(
        explainFailure(prunedBalancer),
      ),
    );

  const members = membersOf(name, booted);
  const mayHaveMoved = booted.some(
    ({ network, container }) => network.ipv4 !== reservedAddresses(container.labels)?.ipv4,
  );
  if ((mayHaveMoved || prunedBalancer) && members.controlPlanes.length > 1)
    await checkAddresses(run, members);
  return members;
}

/** Without `ready` it does not wait for the API, which may need other nodes that are still stopped. */
export function startOneNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: StartOptions & { readonly name: string },
): Promise<void> {
  return runOperation({ command: "start node", scope, cluster, options }, async (run) => {
    const pruned = await prunedContainers(run.provider, cluster.name, run);
    if (pruned.some(isOfBalancer)) throw clusterPruned(cluster.name);
    await remakePruned(run, pruned);
    const before = await findMembers(run.provider, cluster.name, run);
    const stopped = await requireMember(cluster.name, before, { signal: run.signal, name: options.name });
    const isAwaited = (options.ready ?? false) !== false;
    if (isAwaited && stopped.role === "worker") requireRunning(cluster.name, [before.controlPlane]);

    const node = await run.step(`Starting node ${stopped.name}`, async (run) => {
      await mendNetwork(run, before, [stopped]);
      if (stopped.role !== "external-load-balancer")
        await run.hooks((hooks) => hooks.nodesStarting?.(run, [stopped]));
      const node = await boot(run, stopped, options.bootTimeoutMs);
      run.watch([node]);
      if (node.role !== "external-load-balancer")
        await resumeNode(run, node, { before, kubeconfig: options.kubeconfig });
      return node;
    });
    if (isAwaited)
      await run.step("Waiting for the node and its DNS", (run) =>
        waitForNode(run, node, readyTimeout(options)),
      );
  });
}

/** The part of `resumeCluster` that needs no API. */
async function resumeNode(
  run: Run,
  node: NodeHandle,
  { before, kubeconfig }: KubeconfigOptions & { readonly before: Members },
): Promise<void> {
  const signer = node.role === "worker" ? before.controlPlane : node;
  if (signer.running) await renewCertificates(run, node, signer);
  const record = await readRecord(node, run);
  if (record) {
    await fitToHost(run, [node], record);
    await saveNodeFiles(run, node, record);
  }
  if (signer === node) {
    const members = await findMembers(run.provider, run.cluster.name, run);
    await refreshKubeconfig(run, members, { kubeconfig, formerPort: apiEndpoint(before)?.port });
  }
  await run.hooks((hooks) => hooks.startEnding?.(run, [node]));
  await confirmChosenPorts(run, (port) => port.node === node.name);
}

async function waitForNode(context: Context, node: NodeHandle, timeoutMs: number): Promise<void> {
  const { provider, cluster, signal, progress } = context;
  const members = await findMembers(provider, cluster.name, { signal });
  const api = await connectApi(members, { signal });
  const record = node.role === "external-load-balancer" ? undefined : await readRecord(node, context);
  if (isApiOnly(record)) return waitFor(controllersWork(api), { signal, progress, timeoutMs });
  const own =
    node.role === "external-load-balancer"
      ? [apiReady(api)]
      : [kubeletReported(api, node), podsReported(api, node), ...usable(api, [node])];
  // The other nodes may still send queries to the former addresses of its pods.
  const settled = members.nodes.filter(({ running }) => running).map((each) => servicesSettled(api, each));
  // An addon may need a node that is still stopped.
  const addons = record && members.nodes.every(({ running }) => running) ? addonsReady(context, record) : [];
  await waitFor([...own, ...settled, ...addons], { signal, progress, timeoutMs });
}

async function boot(context: Context, node: NodeHandle, timeoutMs: number | undefined): Promise<NodeHandle> {
  await start(context, node);
  return bootedNode(context.provider, node.container.id, { signal: context.signal, timeoutMs });
}

function start(context: Context, node: NodeHandle): Promise<void> {
  return startContainer(context.provider, node, context).catch(explainFailure(node));
}

function explainFailure({ name }: { readonly name: string }): (cause: unknown) => never {
  return (cause) => {
    if (!hasCode(cause, "PORT_IN_USE", "ADDRESS_IN_USE")) throw cause;
    throw new KindredError(cause.code, `node "${name}" cannot start: ${messageOf(cause)}`, {
      remedy: "Stop whatever took it while the cluster was stopped, then start the cluster again.",
      cause,
    });
  };
}

/** Keeps the user's kubeconfig working when a start has renewed its certificate, or the engine has picked another port. */
async function refreshKubeconfig(
  { scope, cluster, signal, emit }: Context,
  members: Members,
  { kubeconfig, formerPort }: KubeconfigOptions & { readonly formerPort: number | undefined },
): Promise<void> {
  const endpoint = apiEndpoint(members);
  if (kubeconfig === false || !endpoint) return;
  const text = await clusterKubeconfig(cluster.name, members, { signal }).catch(ignoring("NOT_INITIALISED"));
  if (text === undefined) return;
  const hasMoved = endpoint.port !== formerPort;
  const isFound = await refreshKubeconfigs(text, { path: kubeconfig, env: scope.env }, { signal, hasMoved });
  if (isFound || !hasMoved) return;
  emit({
    type: "warning",
    message: `The engine picks this cluster's API port at each start. It is now at ${serverUrl(endpoint)}.`,
    remedy: `Update your kubeconfig with \`kindred export kubeconfig --name ${cluster.name}\`.`,
  });
}
