import { hasCode, KindredError, messageOf } from "../../../base/errors.ts";
import { emitterOf } from "../../../base/events.ts";
import { mapConcurrently } from "../../../base/concurrency.ts";
import { StepResult } from "../../../base/steps/result.ts";
import type { Step, StepContext } from "../../../base/steps/runner.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import { needsBalancer } from "../../../contract/names.ts";
import type { CreateOptions, PowerOperations } from "../../../contract/operations.ts";
import type { EngineInfo, Network } from "../../../contract/provider/index.ts";
import type { Scope } from "../../../kernel/context/context.ts";
import { provisionBalancer } from "../../../kernel/provision/balancer.ts";
import { bootedContainers, newLiveCluster } from "../../../kernel/run/call.ts";
import { runPlan } from "../../../kernel/run/plan.ts";
import { asNameClash } from "../../../kernel/commands/new-cluster.ts";

import type { Placement } from "../../../kernel/provision/placement.ts";
import { undoNewCluster } from "../../../kernel/provision/undo.ts";
import {
  imageSteps,
  planToFinish,
  type Resume,
  resumeSteps,
  waitStep,
} from "../../../kernel/commands/old-steps.ts";
import { membersOf } from "../../../kernel/cluster/members.ts";
import { bootNode, type NodeHandle } from "../../../kernel/node/handle.ts";
import { readArchive, verifyArchives } from "../store/archives.ts";
import type { SavedNode } from "../store/manifest.ts";
import { unpackChanges } from "../store/node-files.ts";
import { openSnapshot, type StoredSnapshot } from "../store/store.ts";
import { namedHostPorts, planNodeContainer } from "../../../plan/containers.ts";
import { configOfNode } from "../../../plan/nodes.ts";
import { checkHost, checkImages, checkOptions, savedNodeConfigs } from "./checks.ts";
import { formerAddresses, placeNode, restoreNetwork } from "./network.ts";
import {
  findReplaced,
  keepingApiPort,
  remakeIfPruned,
  removeOldCluster,
  type Replaced,
  setAsideStep,
} from "./replace.ts";

const NODES_AT_ONCE = 8;
const WAKE = "systemctl daemon-reload && systemctl start --no-block containerd kubelet multi-user.target";

interface Restoration extends Resume {
  readonly snapshot: StoredSnapshot;
  readonly options: CreateOptions;
  readonly engine: EngineInfo;
  readonly replaced: Replaced | undefined;
  readonly network: StepResult<Network>;
}

export async function restoreCluster<Cluster extends ClusterAccess & PowerOperations>(
  scope: Scope,
  options: CreateOptions & { readonly fromSnapshot: string },
  clusterNamed: (name: string) => Cluster,
): Promise<Cluster> {
  const snapshot = await openSnapshot(scope.env, options.fromSnapshot);
  checkOptions(snapshot, options);
  const { record } = snapshot.manifest;
  const { config } = record;
  const cluster = clusterNamed(config.cluster.name);
  const operation = { command: "create cluster", scope, cluster, options, kubeconfig: "add" } as const;
  if (options.replace) await remakeIfPruned(operation);
  const old = { needsStart: false };
  await runPlan(operation, async (call) => {
    const finishing = options.replace ? undefined : await planToFinish(call, config, options);
    if (finishing) return finishing;

    const replaced = options.replace ? await findReplaced(call) : undefined;
    const engine = await checkHost(call, snapshot, replaced).catch(offeringReplace);
    const restoration = {
      ...call,
      ...newLiveCluster(),
      options,
      snapshot,
      engine,
      replaced,
      network: new StepResult<Network>(),
      ready: options.ready,
      stillRunning: [],
    };
    call.emit({
      type: "info",
      message: `Restoring cluster "${cluster.name}" from snapshot "${snapshot.name}" ...`,
    });
    const steps: Step[] = [
      { id: "verify", title: "Checking the snapshot", run: (context) => verifyArchives(snapshot, context) },
      ...imageSteps(call, config, savedNodeConfigs(snapshot.manifest)),
      {
        id: "check-images",
        needs: ["images"],
        run: (context) => checkImages(call.provider, snapshot, context),
      },
      {
        id: "network",
        needs: ["verify", "check-images"],
        run: (context) => prepareNetwork(restoration, context),
      },
      {
        ...(replaced
          ? setAsideStep(
              call,
              replaced,
              () => (old.needsStart = replaced.containers.some(({ running }) => running)),
            )
          : { id: "set-aside" }),
        needs: ["network"],
      },
      {
        id: "nodes",
        title: "Restoring nodes",
        needs: ["set-aside"],
        run: (context) => restoreNodes(restoration, context),
      },
      // In the place of another cluster, it is whole only once it works.
      { id: "whole", needs: ["nodes"], skip: replaced !== undefined, run: call.markWhole },
      ...resumeSteps(restoration),
      { ...waitStep(restoration, options.waitMs), needs: ["api"] },
    ];
    return {
      steps,
      live: restoration,
      mustKeepRunning: () => bootedContainers(restoration),
      removeReplaced: replaced && (() => removeOldCluster(call, replaced, record)),
    };
  }).catch(async (error: unknown) => {
    if (old.needsStart) await startAgain(cluster, options);
    throw error;
  });
  return cluster;
}

/** Like any undo, it cannot be cancelled. */
async function startAgain(
  cluster: ClusterAccess & PowerOperations,
  { onEvent }: CreateOptions,
): Promise<void> {
  const emit = emitterOf({ onEvent });
  emit({
    type: "info",
    message: `The restore did not finish, so the old cluster "${cluster.name}" is started again ...`,
  });
  await cluster.start({ onEvent }).catch((error: unknown) => {
    const remedy = `It has all its data. Run \`kindred start cluster --name ${cluster.name}\`.`;
    emit({ type: "warning", message: `The old cluster did not start: ${messageOf(error)}`, remedy });
  });
}

function offeringReplace(error: unknown): never {
  if (!hasCode(error, "CLUSTER_EXISTS")) throw error;
  throw new KindredError(error.code, error.message, {
    remedy: "Pass --replace to put the snapshot in its place.",
  });
}

async function prepareNetwork(restoration: Restoration, context: StepContext): Promise<void> {
  const { provider, engine } = restoration;
  const { manifest } = restoration.snapshot;
  if (!restoration.replaced) context.onRollback(() => undoNewCluster(restoration, manifest.record));
  const network = (restoration.network.value = await restoreNetwork(provider, manifest, context));
  for (const node of manifest.nodes) formerAddresses({ network, engine }, manifest, node);
}

async function restoreNodes(restoration: Restoration, context: StepContext): Promise<void> {
  const { cluster } = restoration;
  const { manifest } = restoration.snapshot;
  const record = await keepingApiPort(manifest, restoration);
  const placement: Placement = {
    ...restoration,
    network: restoration.network.value,
    namedPorts: [...namedHostPorts(record.config), ...(manifest.ports ?? []).map(({ hostPort }) => hostPort)],
  };

  // One by one, so that of two calls with one name, the one that makes the first container wins.
  const placed: { id: string; node: SavedNode }[] = [];
  for (const node of manifest.nodes) {
    const spec = planNodeContainer(record, configOfNode(record.config.cluster, node));
    const id = await placeNode(placement, { manifest, node, spec }, context).catch(
      asNameClash(restoration.run),
    );
    placed.push({ id, node });
  }

  const limits = { signal: context.signal, limit: NODES_AT_ONCE };
  const filled = await mapConcurrently(placed, (each, signal) => fillNode(restoration, each, signal), limits);
  const controlPlanes = filled.filter(({ role }) => role === "control-plane");
  const balancer = needsBalancer(record.config.cluster.nodes)
    ? [await provisionBalancer(placement, { config: record.config, controlPlanes }, context)]
    : [];
  const run = restoration.run.until(context.signal);
  await run.hooks((hooks) => hooks.restore?.(run, { saved: manifest, nodes: filled, record, placement }));
  // Together, so that no node backs off while it waits for another. One that has moved was booted again, and is awake.
  const dormant = filled.filter((node) => manifest.nodes.some((saved) => isWhereItWas(node, saved)));
  await mapConcurrently(
    dormant,
    (node, signal) => node.run({ argv: ["sh", "-c", WAKE] }, { signal }),
    limits,
  );
  restoration.members.value = membersOf(cluster.name, [...filled, ...balancer]);
}

function isWhereItWas({ name, network }: NodeHandle, saved: SavedNode): boolean {
  return name === saved.name && network.ipv4 === saved.ipv4 && network.ipv6 === saved.ipv6;
}

/** Boots a blank node, whose kubelet is dormant, and lays the saved files over it. */
async function fillNode(
  { provider, snapshot, options }: Restoration,
  { id, node }: { readonly id: string; readonly node: SavedNode },
  signal: AbortSignal,
): Promise<NodeHandle> {
  const boot = { signal, timeoutMs: options.bootTimeoutMs };
  const handle = await bootNode(provider, id, boot);
  await unpackChanges(
    handle,
    { archive: readArchive(snapshot, node.name), removed: node.removed },
    { signal },
  );
  if (isWhereItWas(handle, node)) return handle;
  // The image's entrypoint fits a node's files to new addresses.
  await provider.containers.stop(id, { signal, graceSeconds: 0 });
  return bootNode(provider, id, boot);
}
