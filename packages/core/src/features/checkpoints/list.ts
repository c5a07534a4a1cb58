import type { CallOptions } from "../../base/events.ts";
import type { Checkpoint, UnreadableCheckpoint } from "../../contract/checkpoints.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { readManifests, summarize } from "./store/store.ts";
import { findMembers } from "../../kernel/cluster/members.ts";
import { requireRunning } from "../../kernel/cluster/requirements.ts";

export async function listCheckpoints(
  cluster: ClusterAccess,
  options: CallOptions,
): Promise<(Checkpoint | UnreadableCheckpoint)[]> {
  const { controlPlane } = await findMembers(await cluster.provider(options), cluster.name, options);
  requireRunning(cluster.name, [controlPlane]);
  return (await readManifests(controlPlane, options)).map((each) =>
    "problem" in each ? each : summarize(each),
  );
}
