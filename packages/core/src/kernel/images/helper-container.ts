import { randomBytes } from "node:crypto";
import { CALL_LABEL, OWNER_LABEL } from "../../contract/names.ts";
import type { ContainerSpec } from "../../contract/provider/index.ts";
import type { Run } from "../context/context.ts";
import { inspectContainer, nodeHandle, type NodeHandle } from "../node/handle.ts";
import bareContainerd from "./scripts/bare-containerd.sh";

/** Runs `use` beside an idle container of a node image. If the call is killed, the cluster's next command removes it. */
export async function withHelperContainer<T>(
  { provider, cluster, callId, whileCreating, signal }: Run,
  { image, mounts }: Pick<ContainerSpec, "image" | "mounts">,
  use: (helper: NodeHandle) => Promise<T>,
): Promise<T> {
  const name = `kindred-layers-${randomBytes(4).toString("hex")}`;
  const labels = { [OWNER_LABEL]: cluster.name, [CALL_LABEL]: callId };
  // A machine, since only privileges let it mount, and write the attributes that overlayfs relies on.
  const spec = { name, image, mounts, labels, argv: ["sleep", "86400"], machine: true };
  signal.throwIfAborted();
  // Not cancellable, or the container could appear after its removal.
  const id = await whileCreating(name, () => provider.containers.create(spec, {}));
  try {
    await provider.containers.start(id, { signal });
    const container = await inspectContainer(provider, id, { signal });
    return await use(nodeHandle(provider, container, { neverBoots: true }));
  } finally {
    await provider.containers.remove(id, {});
  }
}

/** The command that runs a script which calls the functions of bare-containerd.sh. */
export function withBareContainerd(script: string, name: string, ...args: readonly string[]): string[] {
  return ["bash", "-c", `${bareContainerd}\n${script}`, name, ...args];
}
