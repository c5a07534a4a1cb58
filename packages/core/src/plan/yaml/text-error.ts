import { KindredError } from "../../base/errors.ts";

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
