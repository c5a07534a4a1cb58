import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import { pollFor } from "../../base/steps/wait.ts";
import { OWNER_LABEL } from "../../contract/names.ts";
import type { ContainerSummary } from "../../contract/provider/index.ts";
import type { Call } from "../../lifecycle/frame/call.ts";

/** The cloud controller manager puts it on each container that serves a Service. */
const SERVICE_LABEL = "io.kindred.ccm.service";
const PATIENCE_MS = 15_000;

export function listBalancers({ provider, cluster }: Call, options: Cancel): Promise<ContainerSummary[]> {
  return provider.containers.list({ [OWNER_LABEL]: cluster.name, [SERVICE_LABEL]: "" }, options);
}

/** The manager follows the Services by itself. This makes sure of what is to go, and waits for what is to return. */
export async function rewindBalancers(
  call: Call,
  saved: readonly string[],
  context: StepContext,
): Promise<void> {
  let missing = saved;
  const areAsSaved = async (signal: AbortSignal): Promise<boolean> => {
    const balancers = await listBalancers(call, { signal });
    const added = balancers.filter(({ name }) => !saved.includes(name));
    await mapConcurrently(added, ({ id }, signal) => call.provider.containers.remove(id, { signal }), {
      signal,
    });
    missing = saved.filter((name) => !balancers.some((each) => each.name === name && each.running));
    return missing.length === 0;
  };
  if (await areAsSaved(context.signal)) return;
  if (await pollFor(areAsSaved, { signal: context.signal, timeoutMs: PATIENCE_MS, intervalMs: 200 })) return;
  context.emit({
    type: "warning",
    message: `These load balancers have not come back: ${missing.join(", ")}.`,
    remedy: "Make sure that the cloud controller manager runs, and see their Services' events.",
  });
}
