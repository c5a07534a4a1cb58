// Each snapshot is a folder in the user's data directory, with a manifest and an archive for each node.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { dataDirectory, type Environment } from "../../../base/environment.ts";
import { hasCode, ignoring, KindredError, messageOf } from "../../../base/errors.ts";
import { processExists } from "../../../base/programs.ts";
import type { Snapshot, UnreadableSnapshot } from "../types.ts";
import { damaged, type Manifest, parseManifest, serializeManifest } from "./manifest.ts";

const MANIFEST = "manifest.json";
const NAME = /^[A-Za-z0-9]([\w.-]{0,98}\w)?$/;
/** A directory that is being filled or emptied, by the process with this ID. No snapshot's name fits it. */
const UNFINISHED = /^\.unfinished-(\d+)-/;

export interface StoredSnapshot {
  readonly name: string;
  readonly path: string;
  readonly manifest: Manifest;
}

export function storeDirectory(env: Environment, platform = process.platform): string {
  return join(dataDirectory(env, platform), "snapshots");
}

function pathOf(env: Environment, name: string): string {
  if (NAME.test(name)) return join(storeDirectory(env), name);
  throw new KindredError("INVALID_ARGUMENT", `${JSON.stringify(name)} cannot be a snapshot's name`, {
    remedy:
      "Use up to 100 letters, digits, dots, hyphens and underscores, with a letter or digit at each end.",
  });
}

export async function openSnapshot(env: Environment, name: string): Promise<StoredSnapshot> {
  const path = pathOf(env, name);
  const text = await readFile(join(path, MANIFEST), "utf8").catch(ignoring("ENOENT", "ENOTDIR"));
  if (text !== undefined) return { name, path, manifest: parseManifest(name, text) };
  if (existsSync(path)) throw damaged(name, "its manifest is missing");
  const others = await namesIn(env);
  throw new KindredError("SNAPSHOT_NOT_FOUND", `unknown snapshot "${name}"`, {
    remedy:
      others.length > 0
        ? `The snapshots are: ${others.join(", ")}.`
        : `There are none in ${dirname(path)}. Take one with \`kindred create snapshot NAME\`.`,
  });
}

export function summarize({ name, path, manifest }: StoredSnapshot): Snapshot {
  const { record, provider, createdAt, nodes } = manifest;
  const sizeBytes = nodes.reduce((sum, node) => sum + node.sizeBytes, 0);
  const cluster = record.config.cluster.name;
  return { name, cluster, provider, createdAt, nodes: nodes.map((node) => node.name), sizeBytes, path };
}

export async function listSnapshots(env: Environment): Promise<(Snapshot | UnreadableSnapshot)[]> {
  const snapshots: (Snapshot | UnreadableSnapshot)[] = [];
  for (const name of await namesIn(env)) {
    try {
      snapshots.push(summarize(await openSnapshot(env, name)));
    } catch (error) {
      if (hasCode(error, "SNAPSHOT_NOT_FOUND")) continue;
      snapshots.push({ name, path: pathOf(env, name), problem: messageOf(error) });
    }
  }
  return snapshots;
}

export async function deleteSnapshot(env: Environment, name: string): Promise<boolean> {
  const path = pathOf(env, name);
  // Renamed first, so that a deletion that is cut short leaves no half snapshot listed.
  const hidden = join(dirname(path), `.unfinished-${process.pid}-${name}`);
  try {
    await sweep(env);
    const existed = await rename(path, hidden).then(() => true, ignoring("ENOENT"));
    await rm(hidden, { recursive: true, force: true });
    return existed ?? false;
  } catch (error) {
    throw explained(env, error);
  }
}

export function checkNewSnapshotName(env: Environment, name: string): void {
  if (existsSync(pathOf(env, name))) throw alreadyExists(name);
}

/** Has `fill` write archives into a hidden directory, which takes the name only once it is complete. */
export async function saveSnapshot(
  env: Environment,
  name: string,
  fill: (directory: string) => Promise<Manifest>,
): Promise<StoredSnapshot> {
  checkNewSnapshotName(env, name);
  const path = pathOf(env, name);
  let directory: string | undefined;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await sweep(env);
    directory = await mkdtemp(join(dirname(path), `.unfinished-${process.pid}-`));
    const manifest = await fill(directory);
    await writeFile(join(directory, MANIFEST), serializeManifest(manifest), { mode: 0o600 });
    for (const file of await readdir(directory)) await flush(join(directory, file));
    await rename(directory, path).catch((error: unknown) => {
      throw existsSync(path) ? alreadyExists(name) : error;
    });
    return { name, path, manifest };
  } catch (error) {
    if (directory !== undefined) await rm(directory, { recursive: true, force: true });
    throw explained(env, error);
  }
}

async function flush(file: string): Promise<void> {
  const handle = await open(file, "r+");
  await handle.sync().finally(() => handle.close());
}

async function entriesOf(env: Environment): Promise<string[]> {
  return readdir(storeDirectory(env)).catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return [];
    throw explained(env, error);
  });
}

async function namesIn(env: Environment): Promise<string[]> {
  return (await entriesOf(env)).filter((entry) => NAME.test(entry)).sort();
}

/** Frees the space held by calls that were killed. */
async function sweep(env: Environment): Promise<void> {
  for (const entry of await entriesOf(env)) {
    const owner = UNFINISHED.exec(entry)?.[1];
    if (owner === undefined || processExists(Number(owner))) continue;
    await rm(join(storeDirectory(env), entry), { recursive: true, force: true });
  }
}

function alreadyExists(name: string): KindredError {
  return new KindredError("SNAPSHOT_EXISTS", `snapshot "${name}" already exists`, {
    remedy: `Choose another name, or delete it with \`kindred delete snapshot ${name}\`.`,
  });
}

function explained(env: Environment, cause: unknown): unknown {
  if (!(cause instanceof Error && "syscall" in cause)) return cause;
  const directory = storeDirectory(env);
  if (hasCode(cause, "ENOSPC", "EDQUOT")) {
    const message = `the disk that holds ${directory} is full, so no snapshot was saved`;
    const remedy =
      "Free some space, delete an older snapshot, or set XDG_DATA_HOME to a directory on another disk.";
    return new KindredError("DISK_FULL", message, { remedy, cause });
  }
  return new KindredError("SNAPSHOT_STORE_FAILED", `cannot use ${directory}: ${cause.message}`, {
    remedy: "Make it a directory that you can write, or set XDG_DATA_HOME to another.",
    cause,
  });
}
