import type { Work } from "../../../base/work.ts";
import type { Entry, Etcd, KeyState } from "../etcd/client.ts";
import { identityOf, isIn, placeOf, REGISTRY } from "../etcd/objects.ts";
import { type StoredPod, podOf } from "../etcd/pods.ts";
import { expires, isCronJobRun, isHeartbeat, isLeftAlone } from "../keys.ts";
import { differsOnlyInStatus, type Repair, repairOf, type Saved } from "./repairs.ts";

/** A key that the checkpoint lacks. */
export interface Removal extends KeyState {
  readonly pod?: StoredPod | undefined;
}

/** A key to put back. Its revision is the one that it has now, or 0. */
export interface Write extends Entry, Repair {
  readonly wasTerminating: boolean;
  readonly isOnlyStatus: boolean;
}

export function isCreation({ revision, replaces }: Write): boolean {
  return revision === 0 || replaces;
}

export interface Differences {
  readonly removals: readonly Removal[];
  readonly writes: readonly Write[];
}

/** Compares etcd with a checkpoint, again and again. It reads only the values that have changed. */
export class Comparison {
  readonly #etcd: Etcd;
  readonly #saved: Saved;
  readonly #realNodes: ReadonlySet<string>;
  /** The revision at which each key was last found to be right. */
  readonly #checked = new Map<string, number>();
  /** The API version of each folder that differed. */
  readonly #apiVersions = new Map<string, string>();

  constructor(etcd: Etcd, saved: Saved, realNodes: ReadonlySet<string>) {
    this.#etcd = etcd;
    this.#saved = saved;
    this.#realNodes = realNodes;
    for (const { key, revision } of saved.values()) this.#checked.set(key, revision);
  }

  /** A value that is the checkpoint's own is read again only if it changes. */
  noteWritten({ key, value, revision }: Entry): void {
    if (this.#saved.get(key)?.value.equals(value)) this.#checked.set(key, revision);
  }

  apiVersionOf(key: string): string {
    return this.#apiVersions.get(placeOf(key).folder) ?? "v1";
  }

  async differences(work: Work, { isFirstRound }: { readonly isFirstRound: boolean }): Promise<Differences> {
    const saved = this.#saved;
    const situation = { saved, realNodes: this.#realNodes, isFirstRound };
    // After the first round, CronJobs go on with their schedules.
    const matters = ({ key }: { readonly key: string }): boolean =>
      !isLeftAlone(key) && (isFirstRound || !isCronJobRun(key, saved));
    const keys = (await this.#etcd.list(REGISTRY, work)).keys.filter(matters);
    const revisions = new Map(keys.map(({ key, revision }) => [key, revision]));
    const suspects = [...saved.values()].filter(
      (entry) =>
        revisions.get(entry.key) !== this.#checked.get(entry.key) && !expires(entry) && matters(entry),
    );
    const writes: Write[] = [];
    const judge = (entry: Entry, current: Entry | undefined): void => {
      const repair = repairOf(entry, current?.value, situation);
      const revision = current?.revision ?? 0;
      if (!repair) return void this.#checked.set(entry.key, revision);
      this.#noteVersion(entry);
      const wasTerminating = (current && identityOf(current.value)?.isTerminating) ?? false;
      const isOnlyStatus =
        !repair.replaces && current !== undefined && differsOnlyInStatus(entry, current.value);
      writes.push({ key: entry.key, revision, wasTerminating, isOnlyStatus, ...repair });
    };

    const unseen = new Map(suspects.map((entry) => [entry.key, entry]));
    const present = [...unseen.keys()].filter((key) => revisions.has(key));
    for await (const current of this.#etcd.read(present, work)) {
      judge(unseen.get(current.key) as Entry, current);
      unseen.delete(current.key);
    }
    for (const entry of unseen.values()) judge(entry, undefined);

    const added = keys.filter(({ key }) => !saved.has(key) && !isHeartbeat(key, saved));
    return { removals: await this.#removals(work, added), writes };
  }

  async #removals(work: Work, added: readonly KeyState[]): Promise<Removal[]> {
    const lasting = added.filter((state) => !expires(state)).map(({ key }) => key);
    const samples = new Map(lasting.map((key) => [placeOf(key).folder, key]));
    const wanted = new Set([...samples.values(), ...lasting.filter((key) => isIn("pods", key))]);
    const pods = new Map<string, StoredPod>();
    for await (const entry of this.#etcd.read([...wanted], work)) {
      this.#noteVersion(entry);
      if (isIn("pods", entry.key)) pods.set(entry.key, podOf(entry.value));
    }
    return added.map((state) => ({ ...state, pod: pods.get(state.key) })).filter(({ pod }) => !pod?.isMirror);
  }

  #noteVersion({ key, value }: Entry): void {
    const { folder } = placeOf(key);
    // What clusters encrypt is nearly always Secrets or ConfigMaps.
    if (!this.#apiVersions.has(folder)) this.#apiVersions.set(folder, identityOf(value)?.apiVersion ?? "v1");
  }
}
