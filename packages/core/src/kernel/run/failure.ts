// What is kept of an operation that failed: its nodes' logs and, with `retain`, the nodes.
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ignoring, KindredError, messageOf } from "../../base/errors.ts";
import { within } from "../../base/wait.ts";
import { CALL_LABEL, CLUSTER_LABEL } from "../../contract/names.ts";
import type { ContainerSummary } from "../../contract/provider/index.ts";
import { listContainers, type Members } from "../cluster/members.ts";
import type { Context, Run } from "../context/context.ts";
import { exportLogs } from "../logs/export.ts";
import { nodeHandle } from "../node/handle.ts";
import { createdBy } from "../provision/containers.ts";

const LOGS_TIMEOUT_MS = 20_000;
const MARK_TIMEOUT_MS = 10_000;
/** It holds the ID of the call that failed, so that it means nothing in a node restored from a snapshot. */
const MARK = "/kind/kindred-failed-create.v1";

export async function nodesMadeBy(run: Run): Promise<ContainerSummary[]> {
  return (await createdBy(run)).filter(({ labels }) => labels[CLUSTER_LABEL]);
}

/** Saves the logs of nodes that are about to be removed. It never fails. */
export async function keepLogsOfFailure(context: Context): Promise<void> {
  const { cluster, emit } = context;
  try {
    const directory = await mkdtemp(join(tmpdir(), `kindred-${cluster.name}-logs-`));
    const save = (signal: AbortSignal): Promise<void> =>
      exportLogs(context.until(signal), directory, { afterFailure: true });
    await within(LOGS_TIMEOUT_MS, save, context).catch(ignoring("LOGS_INCOMPLETE"));
    emit({ type: "info", message: `The nodes' logs are in ${directory}` });
  } catch (error) {
    emit({ type: "warning", message: `Could not save the nodes' logs: ${messageOf(error)}` });
  }
}

/**
 * Retained nodes may serve the API, and yet lack workers, addons or manifests, so they are marked. This cannot be
 * cancelled and never fails, since the create's own error is the one to report.
 */
export async function markFailedCreate({ provider, cluster, callId }: Run): Promise<void> {
  const mark = async (signal: AbortSignal): Promise<unknown> => {
    const own = (await listContainers(provider, cluster.name, { signal })).filter(
      ({ role, container }) => role === "control-plane" && container.labels[CALL_LABEL] === callId,
    );
    // The engine copies the file, since the node may never boot.
    const nodes = own.map(({ container }) => nodeHandle(provider, container, { isBooting: true }));
    return Promise.allSettled(
      nodes.map((node) => node.writeFiles([{ path: MARK, content: callId }], { signal })),
    );
  };
  await within(MARK_TIMEOUT_MS, mark, {}).catch(() => undefined);
}

export async function refuseFailedCreate(
  { cluster, signal }: Pick<Context, "cluster" | "signal">,
  { controlPlane }: Members,
): Promise<void> {
  const mark = await controlPlane.readFile(MARK, { signal }).catch(ignoring("NOT_FOUND"));
  if (!mark || mark.toString() !== controlPlane.container.labels[CALL_LABEL]) return;
  throw new KindredError(
    "NOT_INITIALISED",
    `the create of cluster "${cluster.name}" failed, and --retain kept its nodes`,
    { remedy: `Remove them with \`kindred delete cluster --name ${cluster.name}\`, and create it again.` },
  );
}
