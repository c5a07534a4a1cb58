import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { within } from "../../base/wait.ts";
import { ROLE_LABEL } from "../../contract/names.ts";
import type { ContainerSummary, Provider } from "../../contract/provider/index.ts";
import { nodeHandle } from "./handle.ts";
import haltAndThaw from "./scripts/halt-and-thaw.sh";

const TIME_LIMIT_MS = 3000;
/** The work is light, and must fit in that time. */
const QUIESCED_AT_ONCE = 16;

/**
 * Makes nodes safe to kill. On cgroup v1, runc freezes a container for a moment as it starts it, and a
 * frozen process cannot be killed: a node that is removed just then stays for ever. It never fails.
 */
export async function quiesceNodes(
  provider: Provider,
  containers: readonly ContainerSummary[],
  options: Cancel,
): Promise<void> {
  const ids = containers
    .filter(
      ({ running, labels }) => running && ["control-plane", "worker"].includes(labels[ROLE_LABEL] ?? ""),
    )
    .map(({ id }) => id);
  if (ids.length === 0) return;

  const quiesce = async (signal: AbortSignal): Promise<void> => {
    if ((await provider.info({ signal })).cgroupVersion !== 1) return;
    await mapConcurrently(
      await provider.containers.inspect(ids, { signal }),
      (node, signal) =>
        nodeHandle(provider, node)
          .exec({ argv: ["sh", "-c", haltAndThaw] }, { signal })
          .catch(() => undefined),
      { signal, limit: QUIESCED_AT_ONCE },
    );
  };
  // A node that never booted would keep it waiting, and runs no pods anyway.
  await within(TIME_LIMIT_MS, quiesce, options).catch(() => undefined);
}
