// Pods that a rewind leaves running may still have another state's ConfigMaps, Secrets or images.
import { createHash, randomUUID } from "node:crypto";
import { posix } from "node:path";
import { lookupName, parseReference } from "../../../base/image-reference.ts";
import { poll, sleep } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import type { Node } from "../../../contract/cluster.ts";
import { pathOf, type Target } from "../../../kernel/kubernetes/objects.ts";
import type {
  DataObject,
  DataSource,
  Pod,
  PodContainer,
  PodVolume,
} from "../../../kernel/kubernetes/types.ts";
import { describeRunning, readMountedFiles, type Running } from "../store/node-steps.ts";
import type { Etcd } from "../etcd/client.ts";
import { bodyOf, mapEntry, METADATA, OBJECT, REGISTRY, withField } from "../etcd/objects.ts";
import type { StoredPod } from "../etcd/pods.ts";
import type { ApiServer } from "./watch-caches.ts";

const LOOK_MS = 100;
const LOOKS_PER_NUDGE = 10;
/** A kubelet never looks again at a ConfigMap or Secret that it has once seen as immutable. */
const LOOKS = 60;

interface Refresh {
  readonly etcd: Etcd;
  readonly api: ApiServer;
  readonly node: Node;
  readonly nodeName: string;
  /** As the checkpoint has them. */
  readonly pods: readonly StoredPod[];
  /** The keys of the ConfigMaps and Secrets that were just put back or removed. */
  readonly settings: ReadonlySet<string>;
}

/**
 * Waits until a node's pods have their mounted files as the API has them. A pod that cannot be mended while it
 * runs is deleted, so that the next round runs it anew. Tells whether any pod was touched.
 */
export async function refreshPods(work: Work, refresh: Refresh): Promise<boolean> {
  const { etcd, api, node, nodeName, settings } = refresh;
  const saved = new Map(refresh.pods.map((pod) => [pod.uid, pod]));
  const [running, firstLook] = await Promise.all([describeRunning(node, work), readMountedFiles(node, work)]);
  const started = new Set(running.containers.map(({ uid }) => uid).filter((uid) => saved.has(uid)));
  if (started.size === 0) return false;
  const fieldSelector = `spec.nodeName=${nodeName},status.phase!=Succeeded,status.phase!=Failed`;
  const listed = await get<{ items: Pod[] }>(work, api, {
    resource: "pods",
    resourceVersion: "0",
    fieldSelector,
  });
  const pods = (listed?.items ?? []).filter(({ metadata }) => started.has(metadata.uid));
  const outdated = pods.filter(
    (pod) =>
      hasOldImage(pod, running) ||
      startedWithOtherSettings(pod, { running, settings, was: saved.get(pod.metadata.uid) as StoredPod }),
  );

  const others = pods.filter((pod) => !outdated.includes(pod));
  const contents = await readContents(work, api, others);
  // A kubelet with another root directory shows no files at all.
  let stale = others.filter((pod) => firstLook.size > 0 && hasOtherFiles(pod, contents, firstLook));
  const touchesPods = outdated.length + stale.length > 0;
  for (let look = 0; stale[0] && look < LOOKS; look++) {
    work.progress(`pod ${nameOf(stale[0])} to get the checkpoint's ConfigMaps and Secrets`);
    if (look % LOOKS_PER_NUDGE === 0) await nudge(work, etcd, stale);
    await sleep(LOOK_MS, work);
    const mounted = await readMountedFiles(node, work);
    stale = stale.filter((pod) => hasOtherFiles(pod, contents, mounted));
  }
  for (const pod of [...outdated, ...stale]) await etcd.delete(keyOf(pod), work);
  return touchesPods;
}

function keyOf(pod: Pod): string {
  return `${REGISTRY}pods/${nameOf(pod)}`;
}

function nameOf({ metadata }: Pod): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** A kubelet updates a pod's files once a minute, or when the pod changes. The next round takes the annotation off. */
async function nudge(work: Work, etcd: Etcd, pods: readonly Pod[]): Promise<void> {
  for await (const entry of etcd.read(pods.map(keyOf), work)) {
    const annotation = mapEntry(METADATA.annotations, "kindred.io/rewinding", randomUUID());
    const metadata = Buffer.concat([bodyOf(entry.value).message(OBJECT.metadata).bytes, annotation]);
    await etcd.put({ ...entry, value: withField(entry.value, OBJECT.metadata, metadata) }, work);
  }
}

function latestOf(
  pod: Pod,
  container: PodContainer,
  { containers }: Running,
): Running["containers"][0] | undefined {
  return containers.findLast(({ uid, name }) => uid === pod.metadata.uid && name === container.name);
}

function hasOldImage(pod: Pod, running: Running): boolean {
  return containersOf(pod).some((container) => {
    const reference = parseReference(container.image);
    const named =
      reference && running.images.find(({ repoTags }) => repoTags?.includes(lookupName(reference)));
    const used = latestOf(pod, container, running)?.image;
    return named !== undefined && used !== undefined && used !== named.id;
  });
}

/**
 * Variables and files with a `subPath` are fixed when a container starts, and it may have started since. A pod that
 * was Pending may also have waited for a volume's object, and a kubelet never takes such files away.
 */
function startedWithOtherSettings(
  pod: Pod,
  {
    running,
    settings,
    was,
  }: { readonly running: Running; readonly was: StoredPod } & Pick<Refresh, "settings">,
): boolean {
  return pod.spec.containers.some((container) => {
    const id = latestOf(pod, container, running)?.id;
    if (id === undefined || was.containerIds.includes(id)) return false;
    const { env = [], envFrom = [], volumeMounts = [] } = container;
    const fixed = volumeMounts.filter((mount) => mount.subPath ?? mount.subPathExpr).map(({ name }) => name);
    return [
      ...env.map(({ valueFrom }) => ({
        configMap: valueFrom?.configMapKeyRef,
        secret: valueFrom?.secretKeyRef,
      })),
      ...envFrom.map(({ configMapRef, secretRef }) => ({ configMap: configMapRef, secret: secretRef })),
      ...(pod.spec.volumes ?? [])
        .filter(({ name }) => was.isPending || fixed.includes(name))
        .flatMap(sourcesOf),
    ].some((source) => settings.has(`${REGISTRY}${objectOf(pod, source)}`));
  });
}

function sourcesOf(volume: PodVolume): readonly DataSource[] {
  return volume.projected?.sources ?? [volume];
}

/** Such as `secrets/NAMESPACE/NAME`, or nothing for a source of another kind. */
function objectOf({ metadata }: Pod, { configMap, secret }: DataSource): string {
  if (configMap) return `configmaps/${metadata.namespace}/${configMap.name}`;
  return secret ? `secrets/${metadata.namespace}/${secret.secretName ?? secret.name}` : "";
}

/** The digest of each value by its key, for each object that exists. */
type Contents = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** Reads the pods' ConfigMaps and Secrets through the API, which can decrypt them. */
async function readContents(work: Work, api: ApiServer, pods: readonly Pod[]): Promise<Contents> {
  const objects = pods.flatMap((pod) =>
    (pod.spec.volumes ?? []).flatMap(sourcesOf).map((each) => objectOf(pod, each)),
  );
  const contents = new Map<string, Map<string, string>>();
  await work.map([...new Set(objects)].filter(Boolean), async (object, work) => {
    const [resource, namespace, name] = object.split("/") as ["configmaps" | "secrets", string, string];
    const found = await get<DataObject>(work, api, { resource, namespace, name });
    if (!found) return;
    const data = digestsOf(found.data, resource === "secrets" ? "base64" : "utf8");
    contents.set(object, new Map([...data, ...digestsOf(found.binaryData, "base64")]));
  });
  return contents;
}

function digestsOf(values: DataObject["data"], encoding: BufferEncoding): [string, string][] {
  return Object.entries(values ?? {}).map(([key, value]) => [
    key,
    createHash("sha256").update(value, encoding).digest("hex"),
  ]);
}

function containersOf({ spec }: Pod): PodContainer[] {
  return [...spec.containers, ...(spec.initContainers ?? [])];
}

function hasOtherFiles(pod: Pod, contents: Contents, mounted: Contents): boolean {
  const used = containersOf(pod).flatMap(({ volumeMounts = [] }) => volumeMounts);
  // A kubelet does not set up a volume that no container mounts.
  const volumes = (pod.spec.volumes ?? []).filter((volume) => used.some(({ name }) => name === volume.name));
  return volumes.some((volume) => {
    const wanted = new Map<string, string>();
    // The paths of other sources, such as a token's, are in their text.
    let others = "";
    for (const source of sourcesOf(volume)) {
      const reference = source.configMap ?? source.secret;
      if (!reference) {
        others += JSON.stringify(source);
        continue;
      }
      // Nor does it update one while something that the volume requires is missing.
      const values = contents.get(objectOf(pod, source));
      if (!values && !reference.optional) return false;
      for (const { key, path } of reference.items ??
        [...(values?.keys() ?? [])].map((key) => ({ key, path: key }))) {
        const digest = values?.get(key);
        if (digest) wanted.set(posix.normalize(path), digest);
        else if (!reference.optional) return false;
      }
    }
    const files = mounted.get(`${pod.metadata.uid}/${volume.name}`) ?? new Map<string, string>();
    return [...wanted.keys(), ...files.keys()].some(
      (path) => files.get(path) !== wanted.get(path) && !others.includes(`${path}"`),
    );
  });
}

/** Asks again after a refusal, as roles that were just put back take a moment to count. */
async function get<T>({ signal }: Work, api: ApiServer, target: Target): Promise<T | undefined> {
  const ask = async (): Promise<{ found?: T } | false> => {
    const { status, body } = await api(pathOf(target), { signal });
    return status === 200 ? { found: JSON.parse(body) as T } : status === 404 && {};
  };
  return (await poll(ask, { signal, intervalMs: LOOK_MS })).found;
}
