import type { Members } from "../cluster/members.ts";
import { type ClusterRecord, readRecord } from "../cluster/record.ts";
import type { Node } from "../cluster/types.ts";
import { KindredError } from "../errors.ts";
import type { Cancel } from "../provider/index.ts";

/** `purpose` completes "so kindred cannot ...". */
export async function requireRecord(
  cluster: string,
  { controlPlane }: Members,
  options: Cancel & { readonly purpose: string },
): Promise<ClusterRecord> {
  const record = await readRecord(controlPlane, options);
  if (record) return record;
  throw new KindredError(
    "MADE_BY_KIND",
    `cluster "${cluster}" was made by kind, which keeps no record of its config (mounts, ports and patches), ` +
      `so kindred cannot ${options.purpose}`,
    { remedy: "Create the cluster with kindred. The same config file works." },
  );
}

export function requireRunning(cluster: string, nodes: readonly (Node | undefined)[]): void {
  const stopped = nodes.find((node) => node?.running === false);
  if (!stopped) return;
  throw new KindredError("NOT_RUNNING", `node "${stopped.name}" of cluster "${cluster}" is not running`, {
    remedy: `Start it with \`kindred start cluster --name ${cluster}\`.`,
  });
}
