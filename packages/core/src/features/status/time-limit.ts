import { race } from "../../base/concurrency.ts";
import { formatSeconds, sleep } from "../../base/wait.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import type { Context } from "../../kernel/context/context.ts";

const LIMIT_MS = 8000;
/** A question takes several calls to the engine, and each of them is slower than a listing. */
const LISTINGS_PER_QUESTION = 10;

type Reply<Answer> = { readonly answer: Answer } | { readonly failure: unknown };

/**
 * Asks one question of a status, and resolves with the answer or with why there is none in time. It rejects only if
 * the caller cancels or the engine fails.
 */
export function askInTime<Answer>(
  context: Context,
  question: (context: Context) => Promise<Answer>,
): Promise<Reply<Answer>> {
  async function ask(signal: AbortSignal): Promise<Reply<Answer>> {
    try {
      return { answer: await question(context.until(signal)) };
    } catch (failure) {
      context.signal.throwIfAborted();
      return { failure };
    }
  }

  // A slow engine gets longer, by the time that it takes to list containers.
  async function runOutOfTime(signal: AbortSignal): Promise<Reply<Answer>> {
    await sleep(LIMIT_MS, { signal });
    const began = performance.now();
    await context.provider.containers.list({ [CLUSTER_LABEL]: "" }, { signal });
    const extraMs = (performance.now() - began) * LISTINGS_PER_QUESTION;
    await sleep(extraMs, { signal });
    return { failure: new Error(`no answer within ${formatSeconds(LIMIT_MS + extraMs)}`) };
  }

  return race([ask, runOutOfTime], context);
}
