// A cluster with `apiOnly` has one container, whose kubelet registers no Node.
import { KindredError } from "../../base/errors.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";

export function isApiOnly(record: ClusterRecord | undefined): boolean {
  return record?.config.extensions.apiOnly ?? false;
}

/** Refuses a command, such as `create node`, that makes no sense without a Node. */
export function requireNodes(record: ClusterRecord | undefined, command: string, alternative = ""): void {
  if (!record || !isApiOnly(record)) return;
  const { name } = record.config.cluster;
  throw new KindredError(
    "NEEDS_NODE",
    `cluster "${name}" is API-only, and \`${command}\` needs one with a Node`,
    {
      remedy: `Create a cluster without --api-only. ${alternative}`.trim(),
    },
  );
}
