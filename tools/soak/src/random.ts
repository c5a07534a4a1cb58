import { createHash } from "node:crypto";

/** Choices that depend on the seed alone. */
export class Random {
  readonly #seed: string;
  #count = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return createHash("sha256").update(`${this.#seed}/${this.#count++}`).digest().readUInt32BE() / 2 ** 32;
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.fraction() * items.length)] as T;
  }
}
