import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { ClusterRecord, Node } from "../../contract/cluster.ts";
import type { Members } from "./members.ts";
import { readRecord } from "./record.ts";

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
