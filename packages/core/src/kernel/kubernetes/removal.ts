// Deletes the objects of an addon or a manifest, and nothing that others have put inside them.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import { getPath, isList } from "../../base/records.ts";
import { poll, withDeadline } from "../../base/wait.ts";
import type { Work } from "../../base/work.ts";
import type { ObjectReference } from "../../contract/cluster.ts";
import { isBuiltIn } from "./discovery.ts";
import {
  describeObject,
  type Found,
  type ObjectReader,
  REQUESTS_AT_ONCE,
  type StoredObject,
} from "./stored.ts";

const DEFINITION = "CustomResourceDefinition";
const CLAIMS = { apiVersion: "v1", kind: "PersistentVolumeClaim", name: "persistentvolumeclaims" };
const GONE_LIMIT_MS = 180_000;
/** What Kubernetes, or a program's election, leaves in a namespace. */
const TRACES =
  /^(Event|Endpoints|Lease) |^ServiceAccount [^/]+\/default$|^ConfigMap [^/]+\/kube-root-ca\.crt$/;

/** Names the claims and volumes that would go with the objects: those among them, and those that they own. */
export async function dataInObjects(
  reader: ObjectReader,
  references: readonly ObjectReference[],
  options: Cancel,
): Promise<string[]> {
  if (references.length === 0) return [];
  const objects = (await existing(reader, references, options)).map(({ object }) => object);
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  const seen = new Set<string>();
  const wouldGo = async ({ metadata }: StoredObject): Promise<boolean> => {
    if (uids.has(metadata.uid)) return true;
    // Owners may form a ring.
    if (seen.has(metadata.uid)) return false;
    seen.add(metadata.uid);
    const owners = (metadata.ownerReferences ?? [])
      // The claim of an ephemeral volume is meant to go with its pod.
      .filter(({ kind }) => kind !== "Pod")
      .map(({ name, ...type }) => ({ ...type, metadata: { name, namespace: metadata.namespace } }));
    for (const { object } of await existing(reader, owners, options)) if (await wouldGo(object)) return true;
    return false;
  };

  const lost = objects.filter(({ kind }) => kind === "PersistentVolume");
  for (const claim of await reader.list(CLAIMS, {}, options)) {
    seen.clear();
    if (await wouldGo(claim)) lost.push(claim);
  }
  return lost.map(describeObject);
}

/** Resolves once they are gone. A Namespace or a definition that still holds other objects is kept, and named. */
export async function deleteObjects(
  work: Work,
  reader: ObjectReader,
  references: readonly ObjectReference[],
): Promise<void> {
  const found = await existing(reader, references, work);
  const holders = found.filter(({ object }) => isNamespace(object) || object.kind === DEFINITION);
  const contents = found.filter((each) => !holders.includes(each));
  // A custom object's finalizer may need an operator that is among the rest.
  for (const builtIn of [false, true]) {
    const round = contents.filter(({ object }) => isBuiltIn(object.apiVersion) === builtIn);
    await deleteAndWait(work, reader, round);
  }

  const held = await work.map(holders, ({ object }, work) => contentsOf(reader, object, work));
  const kept = holders.flatMap(({ object }, index) => {
    const other = held[index]?.[0];
    return other ? `${describeObject(object)}, which holds ${describeObject(other)}` : [];
  });
  for (const each of kept) work.emit({ type: "info", message: `Kept ${each}` });
  const empty = holders.filter((_, index) => held[index]?.length === 0);
  await deleteAndWait(work, reader, empty);
}

function isNamespace({ apiVersion, kind }: ObjectReference): boolean {
  return apiVersion === "v1" && kind === "Namespace";
}

async function existing(
  reader: ObjectReader,
  references: readonly ObjectReference[],
  options: Cancel,
): Promise<Found[]> {
  const found = (await reader.get(references, options)).flatMap((each) => each ?? []);
  return [...new Map(found.map((each) => [each.path, each])).values()];
}

/** What a Namespace or a definition holds that somebody made, and that is not on its way out. */
async function contentsOf(
  reader: ObjectReader,
  holder: StoredObject,
  options: Cancel,
): Promise<StoredObject[]> {
  const isLeaving = ({ metadata }: StoredObject): boolean => metadata.deletionTimestamp !== undefined;
  if (isLeaving(holder)) return [];
  if (isNamespace(holder)) {
    const objects = await reader.search({ namespace: holder.metadata.name }, options);
    return objects.filter(
      (each) =>
        !isLeaving(each) &&
        !TRACES.test(describeObject(each)) &&
        (each.kind === CLAIMS.kind || !each.metadata.ownerReferences?.length),
    );
  }
  const field = (...path: string[]): string => String(getPath(holder.spec, path));
  const versions = getPath(holder.spec, ["versions"]);
  const served = (isList(versions) ? versions : []).find((version) => getPath(version, ["served"]));
  // The objects of a kind that is not served cannot be listed, and may well exist.
  if (!served) return [holder];
  const apiVersion = `${field("group")}/${String(getPath(served, ["name"]))}`;
  const collection = { apiVersion, kind: field("names", "kind"), name: field("names", "plural") };
  return (await reader.list(collection, {}, options)).filter((each) => !isLeaving(each));
}

async function deleteAndWait(work: Work, reader: ObjectReader, found: readonly Found[]): Promise<void> {
  if (found.length === 0) return;
  const remove = ({ path, object }: Found, { signal }: Work): Promise<unknown> => {
    // A workload then stays until its pods have ended, and so have given up their ports and volumes.
    const hasPods = /^(apps|batch)\//.test(object.apiVersion);
    const body = {
      propagationPolicy: hasPods ? "Foreground" : "Background",
      preconditions: { uid: object.metadata.uid },
    };
    return reader.api
      .request({ method: "DELETE", path, body }, { signal })
      .catch(ignoring("NOT_FOUND", "CONFLICT"));
  };
  await work.map(found, remove, { limit: REQUESTS_AT_ONCE });

  let left = found.map(({ object }) => object);
  const areGone = async (signal: AbortSignal): Promise<boolean> => {
    const now = await reader.get(left, { signal });
    left = left.filter(
      ({ metadata }, index) => now[index] && now[index].object.metadata.uid === metadata.uid,
    );
    if (left[0]) work.progress(`${describeObject(left[0])} to go`);
    return left.length === 0;
  };
  await withDeadline((signal) => poll(() => areGone(signal), { signal, intervalMs: 200 }), {
    signal: work.signal,
    timeoutMs: GONE_LIMIT_MS,
    expired: () =>
      new KindredError("NOT_READY", `${left.map(describeObject).join(", ")} did not go in 3 minutes`, {
        remedy: "Look at the finalizers with `kubectl describe`, and then run the update again.",
      }),
  });
}
