import { lstat, rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cancel } from "../../base/cancel.ts";
import { hasCode, ignoring, KindredError } from "../../base/errors.ts";

export interface LockOptions extends Cancel {
  /** How long one holder may keep the lock. */
  readonly holderLimitMs?: number;
}

const HOLDER_LIMIT_MS = 10_000;
/** A queue that keeps moving gets this many times that limit in all. */
const QUEUE_FACTOR = 12;

/** Runs `action` holding kubectl's lock: `FILE.lock`, created exclusively. It never breaks another's. */
export async function withLock<T>(file: string, options: LockOptions, action: () => Promise<T>): Promise<T> {
  const lock = `${file}.lock`;
  const held = await acquire(lock, file, options);
  try {
    return await action();
  } finally {
    if (held) await rm(lock, { force: true });
  }
}

async function acquire(lock: string, file: string, options: LockOptions): Promise<boolean> {
  const { signal, holderLimitMs = HOLDER_LIMIT_MS } = options;
  const started = performance.now();
  let holder = { id: "", since: started };
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    try {
      await writeFile(lock, "", { flag: "wx", mode: 0o600 });
      return true;
    } catch (error) {
      // Windows denies access to a lock that is being deleted.
      const contended = hasCode(error, "EEXIST") || (process.platform === "win32" && hasCode(error, "EPERM"));
      // A writable file may be mounted into a directory where nobody can lock it.
      if (!contended && hasCode(error, "EACCES", "EPERM", "EROFS")) return false;
      if (!contended) throw error;
    }
    const stats = await lstat(lock).catch(ignoring("ENOENT", "EPERM"));
    const id = stats ? `${stats.ino}@${stats.ctimeMs}` : "";
    const now = performance.now();
    if (id !== holder.id) holder = { id, since: now };
    if (now - holder.since > holderLimitMs || now - started > holderLimitMs * QUEUE_FACTOR) {
      throw new KindredError("KUBECONFIG_LOCKED", `The kubeconfig ${file} is locked by another program`, {
        remedy: `If no kubectl, kind or kindred is running, delete ${lock}.`,
      });
    }
    await sleep(Math.min(2 ** attempt, 100) * (0.5 + Math.random()));
  }
}
