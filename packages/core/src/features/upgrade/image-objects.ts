// The pod network and the storage, whose manifests come with the node image. Only what differs between the two images
// is applied, so that a user's own changes to the rest stay.
import { ignoring } from "../../base/errors.ts";
import { isRecord, type JsonRecord } from "../../base/records.ts";
import type { KubernetesApi, KubernetesObject } from "../../contract/cluster.ts";
import type { ClusterConfig } from "../../contract/config.ts";
import type { Run } from "../../kernel/context/context.ts";
import { getObject } from "../../kernel/kubernetes/objects.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { isSame } from "../../kernel/reconfigure/documents.ts";
import { readWorkload, rollingOut } from "../../kernel/reconfigure/objects.ts";
import { repeatEdit } from "../../plan/patches/repeat-edit.ts";
import { cniManifest, parseManifest, WANTS_PATCHING, withEndpoint } from "../../plan/system-objects.ts";

const [CNI, STORAGE] = ["default-cni.yaml", "default-storage.yaml"];

/** The text of each, by its file's name. */
type Manifests = Readonly<Record<string, string>>;

export async function readImageManifests(run: Run, node: NodeHandle): Promise<Manifests> {
  const files = await node.readDirectory("/kind/manifests", run).catch(ignoring("NOT_FOUND"));
  return Object.fromEntries([...(files ?? [])].map(([name, content]) => [name, String(content)]));
}

export async function upgradeImageObjects(
  run: Run,
  api: KubernetesApi,
  {
    from,
    to,
    cluster,
  }: { readonly from: Manifests; readonly to: Manifests; readonly cluster: ClusterConfig },
): Promise<void> {
  for (const name of cluster.networking.disableDefaultCNI ? [STORAGE] : [CNI, STORAGE]) {
    const [before, after] = [objectsOf(from[name], cluster), objectsOf(to[name], cluster)];
    const workload = before.find(({ kind }) => kind === "DaemonSet" || kind === "Deployment");
    if (!workload || isSame(before, after)) continue;
    const { namespace = "default", name: workloadName } = workload.metadata;
    const path = `/apis/apps/v1/namespaces/${namespace}/${workload.kind.toLowerCase()}s/${workloadName}`;
    // The user has put another in its place.
    const live = await readWorkload(api, path, run);
    if (!live) continue;
    const changed = await run.map(after, async (object, run) => {
      const old = before.find((each) => isSameObject(each, object));
      if (!old) return [object];
      // Little of a StorageClass can change, and users choose which one is the default.
      if (isSame(old, object) || object.kind === "StorageClass") return [];
      if (old === workload) return [];
      return [object.kind === "ConfigMap" ? await withUsersData(run, api, old, object) : object];
    });
    await api.apply(changed.flat(), run);

    const wanted = after.find((object) => isSameObject(object, workload)) ?? workload;
    const value = repeatEdit(live.spec, workload.spec as JsonRecord, wanted.spec as JsonRecord);
    // Applying it would keep what the new image leaves out, such as a memory limit that its pods no longer fit in.
    const body = [{ op: "replace", path: "/spec", value }];
    await rollingOut(run, api, path, async () => {
      await api.request({ method: "PATCH", path, body, contentType: "application/json-patch+json" }, run);
    });
  }
}

function isSameObject(a: KubernetesObject, b: KubernetesObject): boolean {
  return a.kind === b.kind && a.metadata.name === b.metadata.name;
}

function objectsOf(text = "", cluster: ClusterConfig): KubernetesObject[] {
  return parseManifest(cniManifest(text, cluster)).map((object) =>
    object.kind === "DaemonSet" && text.includes(WANTS_PATCHING)
      ? withEndpoint(JSON.stringify(object), cluster)
      : object,
  );
}

async function withUsersData(
  run: Run,
  api: KubernetesApi,
  old: KubernetesObject,
  wanted: KubernetesObject,
): Promise<KubernetesObject> {
  const { name, namespace = "default" } = wanted.metadata;
  const live = await getObject(api, { resource: "configmaps", namespace, name }, run);
  const dataOf = ({ data }: { readonly data?: unknown }): JsonRecord => (isRecord(data) ? data : {});
  return live
    ? { ...wanted, data: repeatEdit(dataOf(live), dataOf({ data: old.data }), dataOf({ data: wanted.data })) }
    : wanted;
}
