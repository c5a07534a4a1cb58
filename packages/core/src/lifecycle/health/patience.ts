import type { Cancel } from "../../base/cancel.ts";
import { within } from "../../base/steps/wait.ts";

const PATIENCE_MS = 3000;
/** For a question that could be asked only late. */
const LEAST_MS = 500;

/** One time limit for all the questions of a status. */
export class Patience {
  readonly #deadline = performance.now() + PATIENCE_MS;
  readonly #cancel: Cancel;

  constructor({ signal }: Cancel) {
    this.#cancel = { signal };
  }

  /** Resolves with the answer, or with why there is none. It rejects only if the caller cancels. */
  async ask<T>(question: (signal: AbortSignal) => Promise<T>): Promise<{ answer: T } | { failure: unknown }> {
    const timeoutMs = Math.max(this.#deadline - performance.now(), LEAST_MS);
    try {
      const answered = await within(
        timeoutMs,
        async (signal) => ({ answer: await question(signal) }),
        this.#cancel,
      );
      return answered ?? { failure: new Error(`no answer within ${PATIENCE_MS / 1000}s`) };
    } catch (failure) {
      this.#cancel.signal?.throwIfAborted();
      return { failure };
    }
  }
}
