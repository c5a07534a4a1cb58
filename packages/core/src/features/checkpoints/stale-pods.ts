// Pods that a rewind leaves running may still have another state's ConfigMaps, Secrets or images.
import { createHash, randomUUID } from "node:crypto";
import { posix } from "node:path";
import type { Cancel } from "../../base/cancel.ts";
import { lookupName, parseReference } from "../../base/image-reference.ts";
import { poll, sleep } from "../../base/wait.ts";
import type { Node } from "../../contract/cluster.ts";
import { describeRunning, readMountedFiles, type Running } from "./store/node-state.ts";
import type { Etcd } from "./etcd/client.ts";
import { bodyOf, mapEntry, METADATA, OBJECT, REGISTRY, withField } from "./etcd/objects.ts";
import type { Pod } from "./etcd/pods.ts";
import type { Session } from "../../kernel/kubernetes/session.ts";
import type { Waiting } from "./wording.ts";

const LOOK_MS = 100;
const LOOKS_PER_NUDGE = 10;
/** A kubelet never looks again at a ConfigMap or Secret that it has once seen as immutable. */
const LOOKS = 60;

interface Reference {
  readonly name?: string;
  readonly secretName?: string;
  readonly optional?: boolean;
  readonly items?: readonly { readonly key: string; readonly path: string }[];
}

interface Source {
  readonly configMap?: Reference;
  readonly secret?: Reference;
}

interface Volume extends Source {
  readonly name: string;
  readonly projected?: { readonly sources?: readonly Source[] };
}

interface Container {
  readonly name: string;
  readonly image: string;
  readonly env?: readonly {
    readonly valueFrom?: { configMapKeyRef?: Reference; secretKeyRef?: Reference };
  }[];
  readonly envFrom?: readonly { readonly configMapRef?: Reference; readonly secretRef?: Reference }[];
  readonly volumeMounts?: readonly {
    readonly name: string;
    readonly subPath?: string;
    readonly subPathExpr?: string;
  }[];
}

interface ApiPod {
  readonly metadata: { readonly namespace: string; readonly name: string; readonly uid: string };
  readonly spec: {
    readonly containers: readonly Container[];
    readonly initContainers?: readonly Container[];
    readonly volumes?: readonly Volume[];
  };
}

export interface Refresh {
  readonly etcd: Etcd;
  readonly api: Pick<Session, "request">;
  readonly node: Node;
  readonly nodeName: string;
  /** As the checkpoint has them. */
  readonly pods: readonly Pod[];
  /** The keys of the ConfigMaps and Secrets that were just put back or removed. */
  readonly settings: ReadonlySet<string>;
}

/**
 * Waits until a node's pods have their mounted files as the API has them. A pod that cannot be mended while it
 * runs is deleted, so that the next round runs it anew. Tells whether any pod was touched.
 */
export async function refreshPods(refresh: Refresh, options: Waiting): Promise<boolean> {
  const { etcd, api, node, nodeName, settings } = refresh;
  const saved = new Map(refresh.pods.map((pod) => [pod.uid, pod]));
  const [running, firstLook] = await Promise.all([
    describeRunning(node, options),
    readMountedFiles(node, options),
  ]);
  const started = new Set(running.containers.map(({ uid }) => uid).filter((uid) => saved.has(uid)));
  if (started.size === 0) return false;
  const selector = encodeURIComponent(
    `spec.nodeName=${nodeName},status.phase!=Succeeded,status.phase!=Failed`,
  );
  const listed = await get<{ items: ApiPod[] }>(
    api,
    `pods?resourceVersion=0&fieldSelector=${selector}`,
    options,
  );
  const pods = (listed?.items ?? []).filter(({ metadata }) => started.has(metadata.uid));
  const spoilt = pods.filter(
    (pod) =>
      hasOldImage(pod, running) ||
      startedWithOtherSettings(pod, { running, settings, was: saved.get(pod.metadata.uid) as Pod }),
  );

  const others = pods.filter((pod) => !spoilt.includes(pod));
  const contents = await readContents(api, others, options);
  // A kubelet with another root directory shows no files at all.
  let stale = others.filter((pod) => firstLook.size > 0 && hasOtherFiles(pod, contents, firstLook));
  const touchesPods = spoilt.length + stale.length > 0;
  for (let look = 0; stale[0] && look < LOOKS; look++) {
    options.progress(`pod ${nameOf(stale[0])} to get the checkpoint's ConfigMaps and Secrets`);
    if (look % LOOKS_PER_NUDGE === 0) await nudge(etcd, stale, options);
    await sleep(LOOK_MS, options);
    const mounted = await readMountedFiles(node, options);
    stale = stale.filter((pod) => hasOtherFiles(pod, contents, mounted));
  }
  for (const pod of [...spoilt, ...stale]) await etcd.delete(`${REGISTRY}pods/${nameOf(pod)}`, options);
  return touchesPods;
}

function nameOf({ metadata }: ApiPod): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** A kubelet updates a pod's files once a minute, or when the pod changes. The next round takes the annotation off. */
async function nudge(etcd: Etcd, pods: readonly ApiPod[], options: Cancel): Promise<void> {
  const keys = pods.map((pod) => `${REGISTRY}pods/${nameOf(pod)}`);
  for await (const entry of etcd.read(keys, options)) {
    const annotation = mapEntry(METADATA.annotations, "kindred.io/rewinding", randomUUID());
    const metadata = Buffer.concat([bodyOf(entry.value).message(OBJECT.metadata).bytes, annotation]);
    await etcd.put({ ...entry, value: withField(entry.value, OBJECT.metadata, metadata) }, options);
  }
}

function latestOf(
  pod: ApiPod,
  container: Container,
  { containers }: Running,
): Running["containers"][0] | undefined {
  return containers.findLast(({ uid, name }) => uid === pod.metadata.uid && name === container.name);
}

function hasOldImage(pod: ApiPod, running: Running): boolean {
  return [...pod.spec.containers, ...(pod.spec.initContainers ?? [])].some((container) => {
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
  pod: ApiPod,
  { running, settings, was }: { readonly running: Running; readonly was: Pod } & Pick<Refresh, "settings">,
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

function sourcesOf(volume: Volume): readonly Source[] {
  return volume.projected?.sources ?? [volume];
}

/** Such as `secrets/NAMESPACE/NAME`, or nothing for a source of another kind. */
function objectOf(
  { metadata }: ApiPod,
  { configMap, secret }: { [Kind in keyof Source]?: Reference | undefined },
): string {
  if (configMap) return `configmaps/${metadata.namespace}/${configMap.name}`;
  return secret ? `secrets/${metadata.namespace}/${secret.secretName ?? secret.name}` : "";
}

/** The digest of each value by its key, for each object that exists. */
type Contents = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** Through the API, which can decrypt them. */
async function readContents(
  api: Refresh["api"],
  pods: readonly ApiPod[],
  options: Cancel,
): Promise<Contents> {
  const objects = pods.flatMap((pod) =>
    (pod.spec.volumes ?? []).flatMap(sourcesOf).map((each) => objectOf(pod, each)),
  );
  const contents = new Map<string, Map<string, string>>();
  const read = async (object: string): Promise<void> => {
    const [resource, namespace, name] = object.split("/");
    type Values = Record<string, string>;
    const found = await get<{ data?: Values; binaryData?: Values }>(
      api,
      `namespaces/${namespace}/${resource}/${name}`,
      options,
    );
    if (!found) return;
    const digests = (values: Values = {}, encoding: BufferEncoding = "base64"): [string, string][] =>
      Object.entries(values).map(([key, value]) => [
        key,
        createHash("sha256").update(Buffer.from(value, encoding)).digest("hex"),
      ]);
    const data = digests(found.data, resource === "secrets" ? "base64" : "utf8");
    contents.set(object, new Map([...data, ...digests(found.binaryData)]));
  };
  await Promise.all([...new Set(objects)].filter(Boolean).map(read));
  return contents;
}

function hasOtherFiles(pod: ApiPod, contents: Contents, mounted: Contents): boolean {
  const used = [...pod.spec.containers, ...(pod.spec.initContainers ?? [])].flatMap(
    ({ volumeMounts = [] }) => volumeMounts,
  );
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

/** It asks again after a refusal, as roles that were just put back take a moment to count. */
async function get<T>(api: Refresh["api"], path: string, { signal }: Cancel): Promise<T | undefined> {
  const ask = async (): Promise<{ found?: T } | false> => {
    const { status, body } = await api.request(`/api/v1/${path}`, { signal });
    return status === 200 ? { found: JSON.parse(body) as T } : status === 404 && {};
  };
  return (await poll(ask, { signal, intervalMs: LOOK_MS })).found;
}
