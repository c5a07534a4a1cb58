import type { Cancel } from "../../base/cancel.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import { pollFor } from "../../base/steps/wait.ts";
import type { Entry, Etcd } from "../../parts/etcd/client.ts";
import { podOf } from "../../parts/etcd/pods.ts";
import { type Endpoint, endpointsOf, isManagedSlice } from "../../parts/etcd/slices.ts";
import { selectsPods, type Situation } from "./rules.ts";

const PATIENCE_MS = 15_000;

/**
 * Waits until Services lead to their pods again. A slice that was put back has old addresses, and its controller
 * takes a second to look at it. It takes as long after two changes in quick succession.
 */
export async function awaitEndpoints(
  etcd: Etcd,
  saved: Situation["saved"],
  context: StepContext,
): Promise<void> {
  const slices = [...saved.values()].filter(isManagedSlice);
  const wanted = slices
    .flatMap(({ value }) => endpointsOf(value))
    .filter(
      ({ service, podKey, isReady }) => isReady && selectsPods(service, saved) && serves(saved.get(podKey)),
    );
  let missing = wanted;
  const areAllBack = async (signal: AbortSignal): Promise<boolean> => {
    const working = await readWorking(etcd, slices, { signal });
    missing = wanted.filter((endpoint) => !working.has(idOf(endpoint)));
    return missing.length === 0;
  };
  if (wanted.length === 0) return;
  if (await pollFor(areAllBack, { signal: context.signal, timeoutMs: PATIENCE_MS, intervalMs: 100 })) return;
  context.emit({
    type: "warning",
    message: `These Services do not lead to all of their pods yet: ${[...new Set(missing.map(({ service }) => service))].join(", ")}.`,
    remedy: "Make sure that the controller manager runs, and see the Services' events.",
  });
}

/** A checkpoint that was not taken at rest may list a pod that was already on its way out. */
function serves(entry: Entry | undefined): boolean {
  const pod = entry && podOf(entry.value);
  return pod ? pod.isReady && !pod.isTerminating : false;
}

function idOf({ service, podKey, family }: Endpoint): string {
  return `${service} ${podKey} ${family}`;
}

/** The endpoints that the slices now list as ready, at an address that their pod has. */
async function readWorking(etcd: Etcd, slices: readonly Entry[], options: Cancel): Promise<Set<string>> {
  const sliceKeys = slices.map(({ key }) => key);
  const listed: Endpoint[] = [];
  for await (const { value } of etcd.read(sliceKeys, options)) listed.push(...endpointsOf(value));
  const addresses = new Map<string, readonly string[]>();
  for await (const { key, value } of etcd.read([...new Set(listed.map(({ podKey }) => podKey))], options))
    addresses.set(key, podOf(value).addresses);
  const working = listed.filter(
    ({ podKey, address, isReady }) => isReady && addresses.get(podKey)?.includes(address),
  );
  return new Set(working.map(idOf));
}
