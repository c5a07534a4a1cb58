import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { poll } from "../../base/wait.ts";
import type { Node } from "../../contract/cluster.ts";
import { OWNER_LABEL, SERVICE_LABEL } from "../../contract/names.ts";
import type { ContainerSummary } from "../../contract/provider/index.ts";
import type { Call } from "../../kernel/run/call.ts";
import { runHooks } from "../../kernel/context/addons.ts";
import { readRecord } from "../../kernel/cluster/record.ts";
import type { Waiting } from "./wording.ts";

export function listBalancers({ provider, cluster }: Call, options: Cancel): Promise<ContainerSummary[]> {
  return provider.containers.list({ [OWNER_LABEL]: cluster.name, [SERVICE_LABEL]: "" }, options);
}

/** It does not outlive a restart of the host, and no balancer comes back without it. */
export async function startCloudProvider(call: Call, controlPlane: Node): Promise<void> {
  const record = await readRecord(controlPlane, call);
  if (!record) return;
  await runHooks(
    { ...call, record },
    (addon, context) => addon.key === "cloudProvider" && addon.start?.(context),
  );
}

/** The manager follows the Services by itself. This makes sure of what is to go, and waits for what is to return. */
export async function rewindBalancers(
  call: Call,
  saved: readonly string[],
  { signal, progress }: Waiting,
): Promise<void> {
  const areAsSaved = async (): Promise<boolean> => {
    const balancers = await listBalancers(call, { signal });
    const added = balancers.filter(({ name }) => !saved.includes(name));
    await mapConcurrently(added, ({ id }, signal) => call.provider.containers.remove(id, { signal }), {
      signal,
    });
    const missing = saved.find((name) => !balancers.some((each) => each.name === name && each.running));
    if (missing) progress(`the cloud controller manager to bring back the load balancer ${missing}`);
    return !missing;
  };
  await poll(areAsSaved, { signal, intervalMs: 200 });
}
