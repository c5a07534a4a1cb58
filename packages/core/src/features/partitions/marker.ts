// An empty volume says that a cluster may be partitioned. It spares other commands from asking every node.
import { OWNER_LABEL } from "../../contract/names.ts";
import type { Context } from "../../kernel/context/context.ts";

const LABEL = "io.kindred.partitioned.v1";

export async function mayBePartitioned({ provider, cluster, signal }: Context): Promise<boolean> {
  return (await provider.volumes.list({ [OWNER_LABEL]: cluster.name, [LABEL]: "" }, { signal })).length > 0;
}

/** It cannot be cancelled, or the volume could appear after its removal. */
export async function markPartitioned({ provider, cluster }: Context): Promise<void> {
  const labels = { [OWNER_LABEL]: cluster.name, [LABEL]: "true" };
  await provider.volumes.create({ name: volumeOf(cluster.name), labels }, {});
}

export async function unmarkPartitioned({ provider, cluster, signal }: Context): Promise<void> {
  await provider.volumes.remove(volumeOf(cluster.name), { signal });
}

function volumeOf(cluster: string): string {
  return `kindred-partitioned-${cluster}`;
}
