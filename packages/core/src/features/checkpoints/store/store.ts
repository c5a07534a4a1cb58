import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import * as z from "zod";
import type { Cancel } from "../../../base/cancel.ts";
import { hasCode, ignoring, KindredError } from "../../../base/errors.ts";
import { quote } from "../../../base/wording.ts";
import type { ClusterRecord, Node } from "../../../contract/cluster.ts";
import type { Check } from "../../../contract/operations.ts";
import type { Entry } from "../etcd/client.ts";
import { encodeField, Message } from "../etcd/protobuf.ts";
import type { NodeHandle } from "../../../kernel/node/handle.ts";
import type { Checkpoint, UnreadableCheckpoint } from "../types.ts";

// Every node has a checkpoint's manifest, and its own volumes' files. The first control plane also has the
// objects. Its manifest is written last and removed first, so a checkpoint exists only when it is complete.

export const STORE = "/var/lib/kindred";
const MANIFESTS = `${STORE}/checkpoints`;
/** While a rewind is unfinished, this holds an empty file with its checkpoint's name. `v1` is the format. */
const UNFINISHED = `${STORE}/unfinished/v1`;
const FORMAT_VERSION = 1;
const NAME = /^[A-Za-z0-9]([\w.-]{0,98}[A-Za-z0-9])?$/;
const ENTRY = 1;
const ENTRY_FIELDS = { key: 1, revision: 2, value: 3 };

const savedVolume = z.object({
  path: z.string(),
  /** The UIDs of the pods that mount it. */
  pods: z.array(z.string()),
});
const savedNode = z.object({
  name: z.string(),
  /** The name of its Node. */
  nodeName: z.string(),
  volumes: z.array(savedVolume),
  /** Whether volumes that are provisioned later lie on the node's own disk, and so may be removed. */
  ownsProvisioned: z.boolean(),
  /** Where each path that leads through a link led. A checkpoint without this field has no copy of such volumes. */
  links: z.record(z.string(), z.string()).optional(),
});
const sharedFiles = z.object({
  /** Where all nodes mount one engine volume. */
  root: z.string(),
  volumes: z.array(savedVolume),
});
const manifestSchema = z.object({
  createdAt: z.string(),
  /** etcd's revision, which orders checkpoints whatever the clocks say. */
  revision: z.int(),
  objects: z.int(),
  nodes: z.array(savedNode),
  shared: z.array(sharedFiles).optional(),
  /** The containers that features named, which so far are those that serve LoadBalancer Services. */
  balancers: z.array(z.string()),
  /** Namespaces whose containers every rewind restarts. */
  restart: z.array(z.string()).default([]),
  /** That of the cluster's record. */
  generation: z.int().optional(),
});

export type SavedVolume = z.infer<typeof savedVolume>;
export type SavedNode = z.infer<typeof savedNode>;
export type SharedFiles = z.infer<typeof sharedFiles>;
export type Manifest = z.infer<typeof manifestSchema> & { readonly name: string };

export function checkName(name: string): void {
  if (NAME.test(name)) return;
  throw new KindredError("INVALID_ARGUMENT", `${quote(name)} cannot be a checkpoint's name`, {
    remedy:
      "Use up to 100 letters, digits, dots, hyphens and underscores, with a letter or digit at each end.",
  });
}

export function dataDirectory(name: string): string {
  return `${STORE}/checkpoint-data/${name}`;
}

function manifestPath(name: string): string {
  return `${MANIFESTS}/${name}.json`;
}

function objectsPath(name: string): string {
  return `${dataDirectory(name)}/objects.gz`;
}

export function summarize({ name, createdAt, objects, nodes, shared = [] }: Manifest): Checkpoint {
  const paths = new Set([...nodes, ...shared].flatMap(({ volumes }) => volumes.map(({ path }) => path)));
  return { name, createdAt, objects, volumes: paths.size };
}

/** Oldest first, and unreadable ones last. */
export async function readManifests(
  node: NodeHandle,
  options: Cancel,
): Promise<(Manifest | UnreadableCheckpoint)[]> {
  const files = await node.readDirectory(MANIFESTS, options).catch(ignoring("NOT_FOUND"));
  const age = (each: Manifest | UnreadableCheckpoint): number =>
    "problem" in each ? Number.MAX_SAFE_INTEGER : each.revision;
  return [...(files ?? [])]
    .filter(([file]) => file.endsWith(".json"))
    .map(([file, content]) => parseManifest(file.slice(0, -".json".length), content.toString()))
    .sort((a, b) => age(a) - age(b));
}

export function parseManifest(name: string, text: string): Manifest | UnreadableCheckpoint {
  const damaged = { name, problem: `checkpoint "${name}" is damaged: its manifest cannot be read` };
  try {
    const stored: unknown = JSON.parse(text);
    const { formatVersion } = z.object({ formatVersion: z.int().positive() }).parse(stored);
    if (formatVersion === FORMAT_VERSION) return { name, ...manifestSchema.parse(stored) };
    return {
      name,
      problem: `checkpoint "${name}" has format version ${formatVersion}, from a newer kindred`,
    };
  } catch {
    return damaged;
  }
}

export function unreadable({ name, problem }: UnreadableCheckpoint): KindredError {
  return new KindredError("CHECKPOINT_UNREADABLE", problem, {
    remedy: `Rewind to another with --to, or delete it with \`kindred delete checkpoint ${name}\`.`,
  });
}

/** Its objects would no longer fit the nodes: an addon's would go, or kubeadm's would be those of another config. */
export function isOutdated({ generation = 0 }: Manifest, record: ClusterRecord | undefined): boolean {
  return generation !== (record?.generation ?? 0);
}

export function writeManifest(node: Node, { name, ...manifest }: Manifest, options: Cancel): Promise<void> {
  const content = JSON.stringify({ formatVersion: FORMAT_VERSION, ...manifest });
  return node.writeFiles([{ path: manifestPath(name), content, mode: 0o600 }], options);
}

export async function writeObjects(
  node: Node,
  { name, entries }: { readonly name: string; readonly entries: readonly Entry[] },
  options: Cancel,
): Promise<void> {
  await node.writeFiles(
    [{ path: objectsPath(name), content: await packEntries(entries), mode: 0o600 }],
    options,
  );
}

export async function readObjects(node: Node, name: string, options: Cancel): Promise<Entry[]> {
  try {
    return await unpackEntries(await readLargeFile(node, objectsPath(name), options));
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND", "Z_DATA_ERROR", "Z_BUF_ERROR")) throw error;
    throw unreadable({ name, problem: `checkpoint "${name}" is damaged: its objects cannot be read` });
  }
}

/** `readFile` holds a file as one text, which has a limit. So it is left for when nothing could be streamed. */
async function readLargeFile(node: Node, path: string, options: Cancel): Promise<Buffer> {
  const stdout = new PassThrough();
  const read = buffer(stdout);
  const { exitCode } = await node.exec({ argv: ["cat", path], stdout }, options).finally(() => stdout.end());
  const content = await read;
  return exitCode === 0 && content.length > 0 ? content : node.readFile(path, options);
}

/** gzip's checksum matters: a rewind deletes whatever a checkpoint seems to lack. */
export function packEntries(entries: readonly Entry[]): Promise<Buffer> {
  const packed = entries.map(({ key, revision, value }) => {
    const fields = [
      encodeField(ENTRY_FIELDS.key, key),
      encodeField(ENTRY_FIELDS.revision, String(revision)),
      encodeField(ENTRY_FIELDS.value, value),
    ];
    return encodeField(ENTRY, Buffer.concat(fields));
  });
  return promisify(gzip)(Buffer.concat(packed), { level: 1 });
}

export async function unpackEntries(packed: Buffer): Promise<Entry[]> {
  return new Message(await promisify(gunzip)(packed)).all(ENTRY).map((bytes) => {
    const entry = new Message(bytes);
    return {
      key: entry.text(ENTRY_FIELDS.key),
      revision: Number(entry.text(ENTRY_FIELDS.revision)),
      value: entry.get(ENTRY_FIELDS.value) ?? Buffer.alloc(0),
    };
  });
}

/** Removes whatever the node has of a checkpoint, and makes sure that only root can enter the store. */
export async function clearCheckpoint(node: Node, name: string, options: Cancel): Promise<void> {
  const script = `install -d -m 700 ${STORE} && rm -rf --one-file-system -- "$@"`;
  const paths = [manifestPath(name), dataDirectory(name), `${UNFINISHED}/${name}`];
  await node.run({ argv: ["sh", "-c", script, "sh", ...paths] }, options);
}

export async function markUnfinished(node: Node, name: string, options: Cancel): Promise<void> {
  await node.run({ argv: ["install", "-D", "/dev/null", `${UNFINISHED}/${name}`] }, options);
}

export async function markFinished(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["rm", "-rf", UNFINISHED] }, options);
}

/** A failed check for `status` if a rewind has begun and not finished. Ask the first control plane. */
export async function checkRewind(cluster: string, node: Node, options: Cancel): Promise<Check[]> {
  const [name] = (await node.exec({ argv: ["ls", "-t", UNFINISHED] }, options)).stdout.split("\n");
  if (!name) return [];
  const message = `A rewind to checkpoint "${name}" has not finished, so objects and volumes may be half put back`;
  const remedy = `kindred rewind cluster --name ${cluster} --to ${name}`;
  return [{ id: "rewind", status: "failed", message, remedy }];
}
