import { existsSync } from "node:fs";
import { mkdir, open, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { parseDocument } from "yaml";
import { z } from "zod";
import { ignoring, KindredError } from "../../base/errors.ts";
import { decodeText } from "../../base/text.ts";
import { contextName } from "../../contract/names.ts";
import { editThatAdds } from "./admin.ts";
import { editContents, mentions } from "./contents.ts";
import type { Edit } from "./edit.ts";
import { type LockOptions, withLock } from "./lock.ts";
import { candidateFiles, fileToWrite, type KubeconfigTarget } from "./paths.ts";
import { type Move, refreshedEntries } from "./refresh.ts";
import { destinationOf, replaceFile, temporaryBeside } from "./replace-file.ts";

/** Refuses a file that a merge would fail on: unwritable, unparsable or left locked. It changes nothing. */
export async function checkKubeconfig(target: KubeconfigTarget, options: LockOptions): Promise<void> {
  const file = fileToWrite(target);
  await explaining(file, async () => {
    if (await isStream(file)) return;
    const destination = await destinationOf(file);
    if (!existsSync(destination)) await probeCreation(destination);
    if (!existsSync(dirname(destination))) return;
    const contents = await withLocks(file, destination, options, async () => {
      await checkWritable(destination);
      return readIfThere(destination);
    });
    editContents(contents, { name: "" }, file);
  });
}

/** Stores the kubeconfig's cluster, context and user in the target, and makes that context current. */
export async function mergeKubeconfig(
  kubeconfigText: string,
  target: KubeconfigTarget,
  options: LockOptions,
): Promise<void> {
  const file = fileToWrite(target);
  const edit = editThatAdds(kubeconfigText);
  await explaining(file, async () => {
    await ((await isStream(file)) ? writeFile(file, kubeconfigText) : update(file, edit, options));
  });
}

/** Takes the cluster's entries out of every file that has them. One file's failure does not spare the rest. */
export async function removeFromKubeconfigs(
  cluster: string,
  target: KubeconfigTarget,
  options: LockOptions,
): Promise<void> {
  const edit = { name: contextName(cluster) };
  await editEachThatMentions(edit.name, target, (file) => update(file, edit, options));
}

/**
 * Gives the cluster's entries, in every file that has them, a renewed certificate and, with `hasMoved`, the API's
 * new port. All else stays, the current context too. Tells whether any file has those entries.
 */
export async function refreshKubeconfigs(
  kubeconfigText: string,
  target: KubeconfigTarget,
  options: LockOptions & Move,
): Promise<boolean> {
  let isFound = false;
  await editEachThatMentions(editThatAdds(kubeconfigText).name, target, async (file) => {
    const refreshed = refreshedEntries(await readFile(file), kubeconfigText, options);
    isFound ||= refreshed !== undefined;
    if (refreshed?.isChanged) await update(file, refreshed.edit, options);
  });
  return isFound;
}

async function editEachThatMentions(
  name: string,
  target: KubeconfigTarget,
  edit: (file: string) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  for (const file of candidateFiles(target)) {
    await explaining(file, async () => {
      if (!existsSync(file) || !(await stat(file)).isFile()) return;
      if (mentions(await readFile(file), name)) await edit(file);
    }).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

async function update(file: string, edit: Edit, options: LockOptions): Promise<void> {
  const destination = await destinationOf(file);
  await mkdir(dirname(destination), { recursive: true, mode: 0o755 });
  await withLocks(file, destination, options, async () => {
    const before = await readIfThere(destination);
    const after = editContents(before, edit, file);
    if (after.equals(before)) return;
    // A rename would get past a mode that makes the file read-only.
    await checkWritable(destination);
    await replaceFile(destination, after);
  });
}

/** kubectl locks the name that it was given, so a link and the file behind it each have a lock. */
async function withLocks<T>(
  file: string,
  destination: string,
  options: LockOptions,
  action: () => Promise<T>,
): Promise<T> {
  const given = join(await destinationOf(dirname(file)), basename(file));
  // Case is ignored because on many systems two spellings would be one lock, taken twice.
  if (given.toLowerCase() === destination.toLowerCase()) return withLock(file, options, action);
  return withLock(file, options, () => withLock(destination, options, action));
}

async function readIfThere(file: string): Promise<Buffer> {
  return (await readFile(file).catch(ignoring("ENOENT"))) ?? Buffer.alloc(0);
}

async function checkWritable(file: string): Promise<void> {
  const handle = await open(file, "r+").catch(ignoring("ENOENT"));
  await handle?.close();
}

/** Permission bits do not tell the whole story, so this makes a file where the first missing part would be. */
async function probeCreation(missing: string): Promise<void> {
  const parent = dirname(missing);
  if (!existsSync(parent) && parent !== missing) return probeCreation(parent);
  const probe = temporaryBeside(missing);
  try {
    await writeFile(probe, "\n", { flag: "wx" });
  } finally {
    await rm(probe, { force: true });
  }
}

/** Whether the file is one such as /dev/null, which has nothing to merge with and must never be replaced. */
async function isStream(file: string): Promise<boolean> {
  const stats = await stat(file).catch(ignoring("ENOENT"));
  return stats !== undefined && (stats.isCharacterDevice() || stats.isFIFO());
}

const REASONS: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EISDIR: "it is a directory",
  ENOTDIR: "part of its path is not a directory",
  EEXIST: "part of its path is not a directory",
  ENOENT: "its directory does not take new files",
  ELOOP: "its symbolic links form a loop",
};

/** Runs `action`, and turns a failed system call into an error that names the file and a remedy. */
async function explaining(file: string, action: () => Promise<void>): Promise<void> {
  await action().catch((error: unknown) => {
    if (!(error instanceof Error && "syscall" in error && "code" in error)) throw error;
    const reason = REASONS[String(error.code)] ?? error.message;
    throw new KindredError("KUBECONFIG_UNWRITABLE", `The kubeconfig ${file} cannot be written: ${reason}`, {
      remedy: "Make the file and its directory writable, or choose another with --kubeconfig.",
      cause: error,
    });
  });
}

const contextsSchema = z.object({
  "current-context": z.string().nullish(),
  contexts: z
    .array(z.object({ name: z.string(), context: z.object({ cluster: z.string().optional() }).nullish() }))
    .nullish(),
});

/** kubectl's current context, if it has one. As there, the first file to say a thing wins. */
export async function readCurrentContext(
  target: KubeconfigTarget,
): Promise<{ name: string; cluster: string | undefined } | undefined> {
  const configs = await Promise.all(
    candidateFiles(target).map((file) => readContexts(file).catch(() => undefined)),
  );
  const name = configs.map((config) => config?.["current-context"]).find(Boolean);
  if (!name) return undefined;
  const entry = configs.flatMap((config) => config?.contexts ?? []).find((each) => each.name === name);
  return { name, cluster: entry?.context?.cluster };
}

/** Rejects for a file that kubectl could not use either. */
async function readContexts(file: string): Promise<z.infer<typeof contextsSchema> | undefined> {
  if (!(await stat(file)).isFile()) return undefined;
  return contextsSchema.parse(parseDocument(decodeText(await readFile(file)) ?? "").toJS());
}
