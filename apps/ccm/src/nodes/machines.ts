import type { ClusterAccess, Node } from "@kindred/core";
import { withTimeout } from "../control/time.ts";

const LISTING_LIMIT_MS = 60_000;

/** A cluster's node containers. The engine is asked once, and again only after `invalidate`. */
export class Machines {
  readonly #cluster: ClusterAccess;
  readonly #signal: AbortSignal;
  #listing: Promise<Node[]> | undefined;

  constructor(cluster: ClusterAccess, signal: AbortSignal) {
    this.#cluster = cluster;
    this.#signal = signal;
  }

  /** Control planes first. */
  list(): Promise<Node[]> {
    this.#listing ??= withTimeout(LISTING_LIMIT_MS, this.#signal, (signal) =>
      this.#cluster.internalNodes({ signal }),
    ).catch((error: unknown) => {
      this.invalidate();
      throw error;
    });
    return this.#listing;
  }

  invalidate(): void {
    this.#listing = undefined;
  }
}
