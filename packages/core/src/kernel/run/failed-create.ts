// The nodes that `retain` keeps of a failed create may serve the API, and yet lack workers, addons or manifests.
import { ignoring, KindredError } from "../../base/errors.ts";
import { within } from "../../base/wait.ts";
import { CALL_LABEL } from "../../contract/names.ts";
import { listContainers, type Members } from "../cluster/members.ts";
import { nodeHandle } from "../node/handle.ts";
import type { Call } from "./call.ts";

/** It holds the ID of the call that failed, so that it means nothing in a node restored from a snapshot. */
const MARK = "/kind/kindred-failed-create.v1";
const PATIENCE_MS = 10_000;

/** It cannot be cancelled and never fails, since the create's own error is the one to report. */
export async function markFailedCreate({ provider, cluster, callId }: Call): Promise<void> {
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
  await within(PATIENCE_MS, mark, {}).catch(() => undefined);
}

export async function refuseFailedCreate(
  { cluster, signal }: Call,
  { controlPlane }: Members,
): Promise<void> {
  const mark = await controlPlane.readFile(MARK, { signal }).catch(ignoring("NOT_FOUND"));
  if (!mark || mark.toString() !== controlPlane.container.labels[CALL_LABEL]) return;
  throw new KindredError(
    "NOT_INITIALISED",
    `the create of cluster "${cluster.name}" failed, and --retain kept its nodes`,
    {
      remedy: `Remove them with \`kindred delete cluster --name ${cluster.name}\`, and create it again.`,
    },
  );
}
