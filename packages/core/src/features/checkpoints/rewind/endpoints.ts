import { poll } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import type { Entry, Etcd } from "../etcd/client.ts";
import { bodyOf, lookUp, METADATA, OBJECT, REGISTRY } from "../etcd/objects.ts";
import { podOf } from "../etcd/pods.ts";
import { isManagedSlice } from "../keys.ts";
import { type Saved, selectsPods } from "./repairs.ts";

const SLICE = { endpoints: 2, addressType: 4 };
const ENDPOINT = { address: 1, conditions: 2, target: 4 };
const CONDITION_READY = 1;
const TARGET_NAME = 3;

/** A pod, as an EndpointSlice lists it. */
interface Endpoint {
  /** `NAMESPACE/NAME`. */
  readonly service: string;
  readonly podKey: string;
  readonly family: string;
  readonly address: string;
  readonly isReady: boolean;
}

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

/** The pods that a slice lists. Its Service must have a selector. */
export function endpointsOf(value: Buffer): Endpoint[] {
  const body = bodyOf(value);
  const namespace = body.message(OBJECT.metadata).text(METADATA.namespace);
  const service = `${namespace}/${lookUp(value, "labels", "kubernetes.io/service-name") ?? ""}`;
  const family = body.text(SLICE.addressType);
  return body.messages(SLICE.endpoints).map((endpoint) => ({
    service,
    podKey: `${REGISTRY}pods/${namespace}/${endpoint.message(ENDPOINT.target).text(TARGET_NAME)}`,
    family,
    address: endpoint.text(ENDPOINT.address),
    isReady: endpoint.message(ENDPOINT.conditions).get(CONDITION_READY)?.[0] === 1,
  }));
}
