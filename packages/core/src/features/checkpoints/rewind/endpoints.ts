import { poll } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import type { Entry, Etcd } from "../etcd/client.ts";
import { REGISTRY } from "../etcd/objects.ts";
import { podOf } from "../etcd/pods.ts";
import { type Endpoint, endpointsOf, isManagedSlice } from "../etcd/slices.ts";
import { type Saved, selectsPods } from "./repairs.ts";

/**
 * Waits until Services lead to their pods again. A slice that was put back has old addresses, and its controller
 * takes a second to look at it. It takes as long after two changes in quick succession.
 */
export async function awaitEndpoints(work: Work, etcd: Etcd, saved: Saved): Promise<void> {
  const slices = [...saved.values()].filter(isManagedSlice);
  const wanted = slices
    .flatMap(({ value }) => endpointsOf(value))
    .filter(
      ({ service, podKey, isReady }) => isReady && selectsPods(service, saved) && serves(saved.get(podKey)),
    );
  const areAllBack = async (): Promise<boolean> => {
    const working = await readWorking(work, etcd);
    const missing = wanted.find((endpoint) => !working.has(idOf(endpoint)));
    if (missing) work.progress(`Service ${missing.service} to lead to its pods`);
    return !missing;
  };
  if (wanted.length > 0) await poll(areAllBack, { signal: work.signal, intervalMs: 100 });
}

/** A checkpoint that was not taken at rest may list a pod that was already on its way out, and a Job's pod may finish. */
function serves(entry: Entry | undefined): boolean {
  const pod = entry && podOf(entry.value);
  return pod ? pod.isReady && !pod.isTerminating && !pod.runsToAnEnd : false;
}

function idOf({ service, podKey, family }: Endpoint): string {
  return `${service} ${podKey} ${family}`;
}

/** The endpoints that the slices now list as ready, at an address that their pod has. */
async function readWorking(work: Work, etcd: Etcd): Promise<Set<string>> {
  // The controller may have replaced a slice by one of another name.
  const sliceKeys = (await etcd.list(`${REGISTRY}endpointslices/`, work)).keys.map(({ key }) => key);
  const listed: Endpoint[] = [];
  for await (const slice of etcd.read(sliceKeys, work))
    if (isManagedSlice(slice)) listed.push(...endpointsOf(slice.value));
  const addresses = new Map<string, readonly string[]>();
  for await (const { key, value } of etcd.read([...new Set(listed.map(({ podKey }) => podKey))], work))
    addresses.set(key, podOf(value).addresses);
  const working = listed.filter(
    ({ podKey, address, isReady }) => isReady && addresses.get(podKey)?.includes(address),
  );
  return new Set(working.map(idOf));
}
