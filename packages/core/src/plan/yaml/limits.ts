import { KindredError } from "../../base/errors.ts";

export const MAX_NODES = 200;
export const MAX_CONFIG_BYTES = 1024 * 1024;
export const MAX_NESTING = 64;
/** How much aliases and `copy` operations may add to what is written out. */
const MAX_COPIED_VALUES = 100_000;
const MAX_COPIED_CHARACTERS = 4 * 1024 * 1024;

export const TOO_DEEP = `values are nested more than ${MAX_NESTING} levels deep, which is the limit`;
export const TOO_MANY_NODES = `there are more than ${MAX_NODES} nodes, which is the limit; simulatedNodes can stand in for more`;

export interface Size {
  readonly values: number;
  readonly characters: number;
}

/** Counts what is copied, so that a few lines cannot grow into gigabytes. */
export class CopyBudget {
  static readonly description = "100,000 values or 4 MiB of text";
  #values = MAX_COPIED_VALUES;
  #characters = MAX_COPIED_CHARACTERS;

  /** Returns whether the budget covered it. */
  spend(size: Size): boolean {
    this.#values -= size.values;
    this.#characters -= size.characters;
    return this.#values >= 0 && this.#characters >= 0;
  }
}

/** Something wrong at one place in a text. Its message quotes none of the text, which may hold secrets. */
export class TextError extends KindredError {
  readonly offset: number | undefined;

  constructor(message: string, offset: number | undefined) {
    super("INVALID_CONFIG", message);
    this.offset = offset;
  }
}

/** A text beyond a limit. Nothing after it is worth checking. */
export class LimitError extends TextError {}
