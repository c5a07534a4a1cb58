import { messageOf } from "../../../base/errors.ts";
import { emitterOf } from "../../../base/events.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import type { CreateOptions, PowerOperations } from "../../../contract/operations.ts";
import { finishKilledCreate } from "../../../kernel/commands/new-cluster.ts";
import type { Scope } from "../../../kernel/context/context.ts";
import { resumeCluster } from "../../../kernel/power/resume.ts";
import { undoNewCluster } from "../../../kernel/provision/containers.ts";
import { runOperation } from "../../../kernel/run/operation.ts";
import { putBackReplaced } from "../../../kernel/run/replaced.ts";
import { verifyArchives } from "../store/archives.ts";
import { openSnapshot } from "../store/store.ts";
import { checkHost, checkOptions, ensureSameImages } from "./checks.ts";
import { restoreNetwork, restoreNodes } from "./nodes.ts";
import { findReplaced, remakeIfPruned, removeOldCluster, setAside } from "./replace.ts";

/** `create cluster --from-snapshot`. With `replace`, the old cluster is kept until the restored one works. */
export async function restoreCluster<Cluster extends ClusterAccess & PowerOperations>(
  scope: Scope,
  options: CreateOptions & { readonly fromSnapshot: string },
  clusterNamed: (name: string) => Cluster,
): Promise<Cluster> {
  const snapshot = await openSnapshot(scope.env, options.fromSnapshot);
  checkOptions(snapshot, options);
  const { manifest } = snapshot;
  const { record } = manifest;
  const cluster = clusterNamed(record.config.cluster.name);
  if (options.replace) await remakeIfPruned(cluster, scope, options);

  let oldClusterNeedsStart = false;
  const operation = { command: "create cluster", scope, cluster, options, kubeconfig: "add" } as const;
  await runOperation(operation, async (run) => {
    if (!options.replace && (await finishKilledCreate(run, record.config, options))) return;
    const replaced = options.replace ? await findReplaced(run) : undefined;
    const engine = await checkHost(run, snapshot, replaced);
    const message = `Restoring cluster "${cluster.name}" from snapshot "${snapshot.name}" ...`;
    run.emit({ type: "info", message });

    await run.all(
      (run) => run.step("Checking the snapshot", (run) => verifyArchives(snapshot, run)),
      (run) => ensureSameImages(run, snapshot),
    );
    await run.hooks((hooks) => hooks.prepareRestore?.(run, record.config));

    if (!replaced) run.onUndo((run) => undoNewCluster(run, { callId: run.callId, record }));
    const network = await restoreNetwork(run, manifest, engine);
    if (replaced) {
      run.removeReplacedLast((run) => removeOldCluster(run, replaced, record));
      run.onUndo(async (run) => {
        await putBackReplaced(run, run.callId);
        oldClusterNeedsStart = replaced.containers.some(({ running }) => running);
      });
      await setAside(run, replaced);
    }

    const { bootTimeoutMs, ready, waitMs } = options;
    const members = await run.step("Restoring nodes", (run) =>
      restoreNodes(run, snapshot, { engine, network, oldApiPort: replaced?.apiPort, bootTimeoutMs }),
    );
    run.watch(members.containers);
    // A cluster that takes the place of another is complete only once it works.
    if (!replaced) void run.start((run) => run.markComplete());
    run.addToKubeconfig(await resumeCluster(run, members, { ready, waitMs }));
  }).catch(async (error: unknown) => {
    if (oldClusterNeedsStart) await startAgain(cluster, options);
    throw error;
  });
  return cluster;
}

/** Starts the cluster that a failed restore has put back. Like any undo, it cannot be cancelled. */
async function startAgain(
  cluster: ClusterAccess & PowerOperations,
  { onEvent }: CreateOptions,
): Promise<void> {
  const emit = emitterOf({ onEvent });
  const message = `The restore did not finish, so the old cluster "${cluster.name}" is started again ...`;
  emit({ type: "info", message });
  await cluster.start({ onEvent }).catch((error: unknown) => {
    const remedy = `It has all its data. Run \`kindred start cluster --name ${cluster.name}\`.`;
    emit({ type: "warning", message: `The old cluster did not start: ${messageOf(error)}`, remedy });
  });
}
