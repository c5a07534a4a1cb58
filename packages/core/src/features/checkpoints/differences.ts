import type { Cancel } from "../../base/cancel.ts";
import type { Entry, Etcd, KeyState } from "./etcd/client.ts";
import { identityOf, isIn, placeOf, REGISTRY } from "./etcd/objects.ts";
import { type Pod, podOf } from "./etcd/pods.ts";
import {
  differsOnlyInStatus,
  isCronJobRun,
  isFleeting,
  isLeftAlone,
  type Repair,
  repairOf,
  type Situation,
} from "./rules.ts";

/** A key that the checkpoint lacks. */
export interface Removal extends KeyState {
  readonly pod?: Pod | undefined;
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
  /** Of each folder that differed, for asking the API server about it. */
  readonly apiVersions = new Map<string, string>();
  readonly #etcd: Etcd;
  /** The revision at which each key was last found to be right. */
  readonly #checked = new Map<string, number>();

  constructor(etcd: Etcd, saved: Iterable<Entry>) {
    this.#etcd = etcd;
    for (const entry of saved) this.takeAsRight(entry);
  }

  /** For a value that is the checkpoint's own. It is read again only if it changes. */
  takeAsRight({ key, revision }: Entry): void {
    this.#checked.set(key, revision);
  }

  async differences(situation: Situation, options: Cancel): Promise<Differences> {
    const { saved } = situation;
    // After the first round, CronJobs go on with their schedules.
    const matters = ({ key }: { readonly key: string }): boolean =>
      !isLeftAlone(key) && (situation.isFirstRound || !isCronJobRun(key, saved));
    const keys = (await this.#etcd.list(REGISTRY, options)).keys.filter(matters);
    const revisions = new Map(keys.map(({ key, revision }) => [key, revision]));
    const suspects = [...saved.values()].filter(
      (entry) =>
        revisions.get(entry.key) !== this.#checked.get(entry.key) && !isFleeting(entry) && matters(entry),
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
    for await (const current of this.#etcd.read(present, options)) {
      judge(unseen.get(current.key) as Entry, current);
      unseen.delete(current.key);
    }
    for (const entry of unseen.values()) judge(entry, undefined);

    const added = keys.filter(({ key }) => !saved.has(key));
    return { removals: await this.#removals(added, options), writes };
  }

  async #removals(added: readonly KeyState[], options: Cancel): Promise<Removal[]> {
    const lasting = added.filter((state) => !isFleeting(state)).map(({ key }) => key);
    const samples = new Map(lasting.map((key) => [placeOf(key).folder, key]));
    const wanted = new Set([...samples.values(), ...lasting.filter((key) => isIn("pods", key))]);
    const pods = new Map<string, Pod>();
    for await (const entry of this.#etcd.read([...wanted], options)) {
      this.#noteVersion(entry);
      if (isIn("pods", entry.key)) pods.set(entry.key, podOf(entry.value));
    }
    return added.map((state) => ({ ...state, pod: pods.get(state.key) })).filter(({ pod }) => !pod?.isMirror);
  }

  #noteVersion({ key, value }: Entry): void {
    const { folder } = placeOf(key);
    // What clusters encrypt is nearly always Secrets or ConfigMaps.
    if (!this.apiVersions.has(folder)) this.apiVersions.set(folder, identityOf(value)?.apiVersion ?? "v1");
  }
}
