import { randomInt } from "node:crypto";
import type { Cancel } from "../../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../../base/errors.ts";
import { sleep } from "../../../base/wait.ts";
import type { Work } from "../../../base/work.ts";
import type { Provider } from "../../../contract/provider/index.ts";
import { type Claim, readClaims, removeClaim, type StoredClaim, volumeOf, writeClaim } from "./claims.ts";
import { describeHolder, holderLives, thisHolder } from "./holder.ts";

const WAIT_MS = 20_000;
/** How long a delete lets the call that it displaces wind down. */
const DELETE_WAIT_MS = 10_000;
const LOOK_MS = 1000;
const HEARTBEAT_MS = 4000;
/** By our own clock, since we saw the claim's last heartbeat. */
const SILENCE_MS = 15_000;
const NOBODY = "nobody";
const DISK_FULL = /no space left|quota exceeded|disk is full/i;

interface Survey {
  readonly isOwnThere: boolean;
  /** Live calls that this one may not run beside. */
  readonly rivals: readonly StoredClaim[];
  readonly dead: readonly StoredClaim[];
}

/**
 * The lock of one cluster, held on its engine. A call writes its claim and then looks for others: of two that
 * do so at once, at least the later sees the other, and steps back. A dead call's claim is simply passed over.
 */
export class ClusterLock {
  readonly #provider: Provider;
  readonly #cluster: string;
  readonly #firstSeen = new Map<string, number>();
  readonly #volumes = new Set<string>();
  readonly #asked = new Set<string>();
  #claim: Claim;
  #beat = 0;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(provider: Provider, cluster: string, call: Pick<Claim, "call" | "command">) {
    this.#provider = provider;
    this.#cluster = cluster;
    this.#claim = { ...call, holder: thisHolder(), stage: "making" };
  }

  /** Resolves with the claims that dead or displaced calls have left. Rejects if another call keeps the lock. */
  async acquire({ signal, emit }: Work): Promise<readonly StoredClaim[]> {
    const isDelete = this.#claim.command === "delete cluster";
    const deadline = performance.now() + (isDelete ? DELETE_WAIT_MS : WAIT_MS);
    let hasSpoken = false;
    for (;;) {
      await this.mark("making").catch((error: unknown) => {
        if (!this.#goesOnUnclaimed(error)) throw error;
      });
      let { rivals, dead } = await this.#survey({ signal });
      if (!rivals[0]) return dead;
      if (!isDelete) await this.release();
      while (rivals[0]) {
        if (performance.now() > deadline) {
          if (isDelete) return [...dead, ...rivals];
          throw this.#busy(rivals[0]);
        }
        // Two that both stepped back must not meet again in step.
        await sleep(randomInt(100, 400), { signal });
        ({ rivals, dead } = await this.#survey({ signal }));
        if (!rivals[0] || hasSpoken) continue;
        hasSpoken = true;
        emit({ type: "info", message: `Waiting for ${describe(rivals[0])} to end ...` });
      }
    }
  }

  /** Keeps the claim alive. It rejects once the lock is lost, and never resolves. */
  async hold({ signal }: Cancel): Promise<never> {
    for (let lastBeat = performance.now(); ;) {
      await sleep(LOOK_MS, { signal });
      // An engine that fails for a moment takes nobody's lock.
      const survey = await this.#survey({ signal }).catch(() => undefined);
      signal?.throwIfAborted();
      if (!survey) continue;
      const deleter = survey.rivals.find(({ command }) => command === "delete cluster");
      if (deleter) {
        throw new KindredError(
          "CLUSTER_DELETED",
          `cluster "${this.#cluster}" is being deleted by ${describe(deleter)}`,
          {
            remedy: "Create it again once the delete has ended.",
          },
        );
      }
      // A prune may take the claim, and then another call the lock.
      const isDisplaced = !survey.isOwnThere && this.#claim.command !== "delete cluster";
      if (isDisplaced && survey.rivals[0]) throw this.#busy(survey.rivals[0]);
      if (survey.isOwnThere && performance.now() - lastBeat < HEARTBEAT_MS) continue;
      lastBeat = performance.now();
      await this.mark().catch(() => undefined);
    }
  }

  /** Writes the claim anew, to show that its holder lives and how far it has come. */
  mark(stage = this.#claim.stage): Promise<void> {
    this.#claim = { ...this.#claim, stage };
    return this.#inTurn(async () => {
      const claim = { ...this.#claim, asked: [...this.#asked].join(" "), beat: ++this.#beat };
      // The heartbeat before this one stays, since an engine's listing may miss a volume that is new.
      const former = [...this.#volumes].slice(0, -1);
      this.#volumes.add(volumeOf(claim));
      await writeClaim(this.#provider, this.#cluster, claim);
      await this.#remove(former);
    });
  }

  /** Notes a container's creation, which the engine would finish even if this call were killed. */
  async whileCreating<T>(name: string, create: () => Promise<T>): Promise<T> {
    this.#asked.add(name);
    this.mark().catch(() => undefined);
    try {
      return await create();
    } finally {
      this.#asked.delete(name);
    }
  }

  /** Leaves the claim behind as a dead call's, so that the next call clears what this one could not. */
  abandon(): Promise<void> {
    this.#claim = { ...this.#claim, holder: NOBODY };
    return this.mark();
  }

  release(): Promise<void> {
    return this.#inTurn(() => this.#remove([...this.#volumes]));
  }

  /** An engine whose disk is full can make no volume. What frees space, or stops pods from taking it, must still work. */
  #goesOnUnclaimed(error: unknown): boolean {
    const { command } = this.#claim;
    if (command === "delete cluster" && hasCode(error, "ENGINE_ERROR")) return true;
    return /^(delete|stop) /.test(command) && DISK_FULL.test(messageOf(error));
  }

  async #remove(volumes: readonly string[]): Promise<void> {
    await removeClaim(this.#provider, { volumes });
    for (const volume of volumes) this.#volumes.delete(volume);
  }

  #inTurn(write: () => Promise<void>): Promise<void> {
    return (this.#writing = this.#writing.then(write, write));
  }

  async #survey(options: Cancel): Promise<Survey> {
    const claims = await readClaims(this.#provider, this.#cluster, options);
    const others = claims.filter(({ call }) => call !== this.#claim.call);
    const dead = others.filter((claim) => this.#isDead(claim));
    const { command } = this.#claim;
    // Tools load several images at once, and two deletes want the same.
    const mayShare = (other: Claim): boolean =>
      other.command === command && ["load", "delete cluster"].includes(command);
    return {
      isOwnThere: others.length < claims.length,
      rivals: others.filter((other) => !dead.includes(other) && !mayShare(other)),
      dead,
    };
  }

  #isDead(claim: StoredClaim): boolean {
    const now = performance.now();
    const seen = this.#firstSeen.get(volumeOf(claim)) ?? now;
    this.#firstSeen.set(volumeOf(claim), seen);
    return claim.holder === NOBODY || !(holderLives(claim.holder) ?? now - seen < SILENCE_MS);
  }

  #busy(rival: Claim): KindredError {
    const areCreates = [rival, this.#claim].every(({ command }) => command === "create cluster");
    return new KindredError(
      areCreates ? "CLUSTER_EXISTS" : "CLUSTER_BUSY",
      `cluster "${this.#cluster}" is busy with ${describe(rival)}`,
      {
        remedy: "Try again when that has ended, or interrupt it.",
      },
    );
  }
}

function describe({ command, holder }: Claim): string {
  return `\`kindred ${command}\` (${describeHolder(holder)})`;
}
