// An update applies manifests that have changed, and deletes the objects that they no longer hold.
import { isDeepStrictEqual } from "node:util";
import { ignoring } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { KubernetesApi, ObjectReference } from "../../contract/cluster.ts";
import type {
  Context,
  LiveCluster,
  Run,
  UpdateContribution,
  UpdateEvent,
} from "../../kernel/context/context.ts";
import { connectApi } from "../../kernel/kubernetes/api.ts";
import type { Manifest } from "../../kernel/kubernetes/apply.ts";
import { dataInObjects, deleteObjects } from "../../kernel/kubernetes/removal.ts";
import { FIELD_MANAGER, type Found, ObjectReader, REQUESTS_AT_ONCE } from "../../kernel/kubernetes/stored.ts";
import { findMembers } from "../../kernel/cluster/members.ts";
import { convertManifests } from "../../kernel/manifests/convert.ts";
import { digestOfManifests, type Inventory, readInventory, writeInventory } from "./inventory.ts";
import { readManifests } from "./read.ts";

export async function prepareManifests(
  context: Context,
  { live, from, to, readsFiles, followsKill }: UpdateEvent,
): Promise<UpdateContribution | undefined> {
  const { scope, signal, emit } = context;
  const [before = [], after = []] = [from.extensions.manifests, to.extensions.manifests];
  if (!readsFiles && !followsKill && isDeepStrictEqual(before, after)) return undefined;
  const [sources, inventory] = await Promise.all([
    readManifests(after, { env: scope.env, signal }),
    readInventory(live.api, context),
  ]);
  if (!inventory && before.some((source) => !after.includes(source))) {
    const message =
      "The cluster has no list of what its manifests made, so the objects of those left out will stay.";
    emit({ type: "warning", message, remedy: "Delete them with `kubectl delete --filename`." });
  }
  const digest = digestOfManifests(sources);
  if (inventory ? inventory.digest === digest : after.length === 0) return undefined;

  const manifests = await convertManifests(live.members.controlPlane, sources, context);
  const reader = new ObjectReader(live.api);
  const [own, wanted] = await Promise.all([
    reader.get(inventory?.created ?? [], context),
    reader.get(manifests, context),
  ]);
  const stays = new Set(wanted.map((each) => each?.object.metadata.uid));
  const objects = own.flatMap((each) => each?.object ?? []);
  const dropped = objects.filter(({ metadata }) => !stays.has(metadata.uid));
  const counts = Object.entries({ apply: manifests.length, delete: dropped.length })
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${verb} ${count} object${count === 1 ? "" : "s"}`);
  let created: readonly ObjectReference[] = objects.filter(({ metadata }) => stays.has(metadata.uid));

  return {
    field: "manifests",
    summary: counts.join(", and ") || "forget them",
    losses: await dataInObjects(reader, dropped, context),
    async apply(run, live) {
      if (manifests.length === 0) return;
      const added = await run.step("Applying manifests", (run) =>
        applyAgain(run, live, { manifests, inventory }),
      );
      created = [...created, ...added];
    },
    async finish(run, { api }) {
      if (dropped.length > 0)
        await run.step("Deleting the objects of former manifests", (run) =>
          deleteObjects(run, new ObjectReader(api), dropped),
        );
      await writeInventory(api, after.length > 0 ? { digest, created } : undefined, run);
    },
  };
}

/** Resolves with the objects that it has created. */
async function applyAgain(
  run: Run,
  { api }: LiveCluster,
  {
    manifests,
    inventory,
  }: { readonly manifests: readonly Manifest[]; readonly inventory: Inventory | undefined },
): Promise<ObjectReference[]> {
  const reader = new ObjectReader(api);
  const found = await reader.get(manifests, run);
  const added = manifests.filter((_, index) => !found[index]);
  run.onUndo(async (run) => {
    const api = await connectApi(await findMembers(run.provider, run.cluster.name, run), run);
    for (const each of found) if (each) await putBack(run, api, each);
    await deleteObjects(run, new ObjectReader(api), added);
    await writeInventory(api, inventory, run);
  });
  const former = inventory?.created ?? [];
  await writeInventory(api, { digest: "", created: [...former, ...added] }, run);
  const own = (await reader.get(former, run)).flatMap((each) => each ?? []);
  await run.map(own, (each, run) => ownForApply(run, api, each), { limit: REQUESTS_AT_ONCE });
  await api.applyManifests(manifests, run);
  return added;
}

/** An apply drops only the fields that an earlier apply set. So those that the object was created with become such. */
async function ownForApply({ signal }: Work, api: KubernetesApi, { path, object }: Found): Promise<void> {
  const entries = object.metadata.managedFields ?? [];
  const indexOf = (operation: string): number =>
    entries.findIndex(
      (each) => each.manager === FIELD_MANAGER && each.operation === operation && !each.subresource,
    );
  if (indexOf("Update") < 0 || indexOf("Apply") >= 0) return;
  const entry = `/metadata/managedFields/${indexOf("Update")}`;
  const body = [
    { op: "test", path: `${entry}/manager`, value: FIELD_MANAGER },
    { op: "replace", path: `${entry}/operation`, value: "Apply" },
  ];
  const request = { method: "PATCH", path, body, contentType: "application/json-patch+json" } as const;
  await api.request(request, { signal }).catch(ignoring("NOT_FOUND"));
}

async function putBack({ signal }: Work, api: KubernetesApi, { path, object }: Found): Promise<void> {
  // A controller may write the object's status between the two requests.
  for (let isDone = false; !isDone;) {
    const now = (await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND"))) as
      Found["object"] | undefined;
    const { resourceVersion } = (now ?? object).metadata;
    if (resourceVersion === object.metadata.resourceVersion) return;
    const body = { ...object, metadata: { ...object.metadata, resourceVersion } };
    isDone =
      (await api.request({ method: "PUT", path, body }, { signal }).catch(ignoring("CONFLICT"))) !==
      undefined;
  }
}
