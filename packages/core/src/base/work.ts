import { setMaxListeners } from "node:events";
import { mapConcurrently, withChildSignal } from "./concurrency.ts";
import type { ErrorCode } from "./error-codes.ts";
import { hasCode, messageOf } from "./errors.ts";
import type { Emit, StepEnded } from "./events.ts";

type Task<Self, Result> = (work: Self) => Result | Promise<Result>;
type Results<Tasks> = {
  -readonly [Index in keyof Tasks]: Tasks[Index] extends Task<never, infer Result> ? Result : never;
};

/** How many nodes are worked on at once, where that work is heavy. */
export const NODES_AT_ONCE = 8;

/** Tasks that end together: the first failure cancels the others. */
interface Group {
  readonly controller: AbortController;
  readonly tasks: Promise<unknown>[];
}

/**
 * What long work is given: a signal that ends it, somewhere to report, and ways to divide it. Each way hands its task
 * a copy with the right signal. Give that the same name as the original, and keep it no longer than the task runs.
 */
export class Work {
  readonly signal: AbortSignal;
  readonly emit: Emit;
  /** Says how far the current step has come. */
  readonly progress: (status: string) => void = () => undefined;

  private readonly began = performance.now();
  private readonly group: Group | undefined;
  private readonly isPassedOver: (error: unknown) => boolean = () => false;

  constructor({ signal = neverAborted(), emit }: { signal?: AbortSignal | undefined; emit: Emit }) {
    this.signal = signal;
    this.emit = emit;
  }

  /** Shows the task to the user under a title. */
  async step<Result>(
    name: string | { id: string; title: string },
    task: Task<this, Result>,
  ): Promise<Result> {
    this.signal.throwIfAborted();
    const { id, title } = typeof name === "string" ? { id: name, title: name } : name;
    const started = performance.now();
    const end = (outcome: StepEnded["outcome"]): void => {
      const [offsetMs, durationMs] = [started - this.began, performance.now() - started];
      this.emit({ type: "step-ended", id, title, outcome, offsetMs, durationMs });
    };
    const progress = (status: string): void => this.emit({ type: "step-progress", id, title, status });
    this.emit({ type: "step-started", id, title });
    try {
      this.signal.throwIfAborted();
      const result = await task(this.copy({ progress }));
      end("done");
      return result;
    } catch (error) {
      end(this.signal.aborted || this.isPassedOver(error) ? "cancelled" : "failed");
      throw error;
    }
  }

  /** Runs a task that only saves time. If it fails, but for `fatalCodes`, the result is `undefined`. */
  async optional<Result>(
    name: string,
    task: Task<this, Result>,
    { fatalCodes = [] }: { readonly fatalCodes?: readonly ErrorCode[] } = {},
  ): Promise<Result | undefined> {
    this.signal.throwIfAborted();
    const isPassedOver = (error: unknown): boolean => !hasCode(error, ...fatalCodes);
    try {
      return await task(this.copy({ isPassedOver }));
    } catch (error) {
      this.signal.throwIfAborted();
      if (!isPassedOver(error)) throw error;
      const message = `Going on without the speed-up "${name}": ${messageOf(error)}`;
      this.emit({ type: "debug", level: 1, message });
      return undefined;
    }
  }

  /** Runs the tasks at once. The first failure cancels the others and waits for them. */
  all<const Tasks extends readonly Task<this, unknown>[]>(...tasks: Tasks): Promise<Results<Tasks>> {
    return this.together((work) => Promise.all(tasks.map((task) => work.start(task)))) as Promise<
      Results<Tasks>
    >;
  }

  /** As `all`, for one task on each item, and at most `limit` at a time. */
  map<Item, Result>(
    items: readonly Item[],
    task: (item: Item, work: this) => Promise<Result>,
    { limit }: { readonly limit?: number } = {},
  ): Promise<Result[]> {
    return mapConcurrently(items, (item, signal) => task(item, this.until(signal)), {
      signal: this.signal,
      limit,
    });
  }

  /**
   * Starts a task beside the caller, who may await its result later or never. Its failure fails the nearest `together`
   * or `all`, which also waits for it. Every operation is one `together`.
   */
  start<Result>(task: Task<this, Result>): Promise<Result> {
    const { group } = this;
    if (!group) throw new Error("Work can be started only inside `together`");
    const result = (async () => {
      this.signal.throwIfAborted();
      return task(this);
    })();
    group.tasks.push(result.catch((error: unknown) => group.controller.abort(error)));
    return result;
  }

  /** As `start`, but the task begins only once all that it needs has ended. */
  after<Result>(needs: readonly Promise<unknown>[], task: Task<this, Result>): Promise<Result> {
    return this.start(async (work) => {
      await Promise.all(needs);
      work.signal.throwIfAborted();
      return task(work);
    });
  }

  /** Ends once the task and all that it has started have ended, and rejects with the first failure among them. */
  together<Result>(task: Task<this, Result>): Promise<Result> {
    return withChildSignal(this, async (controller) => {
      const group: Group = { controller, tasks: [] };
      const result = this.copy({ signal: controller.signal, group }).start(task);
      // The list grows while it is read.
      for (const started of group.tasks) await started;
      controller.signal.throwIfAborted();
      return result;
    });
  }

  /** A copy that another signal ends, such as the one that `within` or `race` gives. */
  until(signal: AbortSignal): this {
    return this.copy({ signal });
  }

  /** A copy whose progress goes to a listener. */
  reportingTo(progress: (status: string) => void): this {
    return this.copy({ progress });
  }

  /** A copy that nothing ends, for an undo. */
  uncancellable(): this {
    return this.copy({ signal: neverAborted(), group: undefined });
  }

  protected copy(changes: object): this {
    const copy = Object.create(Object.getPrototypeOf(this) as object) as this;
    Object.assign(copy, this, changes);
    return copy;
  }
}

/** Every engine call in flight listens to it, and Node.js would warn of more than ten. */
function neverAborted(): AbortSignal {
  const { signal } = new AbortController();
  setMaxListeners(Infinity, signal);
  return signal;
}
