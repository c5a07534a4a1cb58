import type { Cancel } from "../../base/cancel.ts";
import { race } from "../../base/concurrency.ts";
import { formatSeconds, sleep } from "../../base/wait.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";

const PATIENCE_MS = 8000;
/** A question takes several calls to the engine, and each of them is slower than a listing. */
const LISTINGS_PER_QUESTION = 10;

/** Limits the time that each question of a status may take. A slow engine gets longer. */
export class Patience {
  readonly #provider: Provider;
  readonly #cancel: Cancel;

  constructor({ provider, signal }: Cancel & { readonly provider: Provider }) {
    this.#provider = provider;
    this.#cancel = { signal };
  }

  /** Resolves with the answer, or with why there is none. It rejects only if the caller cancels or the engine fails. */
  ask<T>(question: (signal: AbortSignal) => Promise<T>): Promise<{ answer: T } | { failure: unknown }> {
    const answered = async (signal: AbortSignal): Promise<{ answer: T } | { failure: unknown }> => {
      try {
        return { answer: await question(signal) };
      } catch (failure) {
        this.#cancel.signal?.throwIfAborted();
        return { failure };
      }
    };
    return race([answered, (signal) => this.#runOut(signal)], this.#cancel);
  }

  async #runOut(signal: AbortSignal): Promise<{ failure: unknown }> {
    await sleep(PATIENCE_MS, { signal });
    const began = performance.now();
    await this.#provider.containers.list({ [CLUSTER_LABEL]: "" }, { signal });
    const extraMs = (performance.now() - began) * LISTINGS_PER_QUESTION;
    await sleep(extraMs, { signal });
    return { failure: new Error(`no answer within ${formatSeconds(PATIENCE_MS + extraMs)}`) };
  }
}
