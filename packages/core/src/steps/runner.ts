import { setMaxListeners } from "node:events";
import { messageOf } from "../errors.ts";
import type { Emit } from "../library/events.ts";
import type { Cancel } from "../provider/index.ts";

/** One piece of work. It starts as soon as the steps that it needs are done. */
export interface Step {
  readonly id: string;
  /** A step without a title only joins others together, and reports nothing. */
  readonly title?: string;
  readonly needs?: readonly string[];
  /** A skipped step counts as done once its needs are. */
  readonly skip?: boolean;
  run?(context: StepContext): unknown;
}

export interface StepContext {
  /** Aborted when the caller cancels or another step fails. */
  readonly signal: AbortSignal;
  readonly emit: Emit;
  readonly progress: (status: string) => void;
  /** Registers work that undoes this step. Call it before making the change, in case that is cut short. */
  readonly onRollback: (undo: () => Promise<unknown>) => void;
}

export interface RunOptions extends Cancel {
  readonly emit: Emit;
  /** Runs after a failure, once every step has stopped. Resolving with `false` prevents the rollback. */
  readonly beforeRollback?: (error: unknown) => Promise<boolean>;
}

/** Runs a graph of steps. The first failure cancels the rest, is rolled back, and is what rejects. */
export async function runSteps(steps: readonly Step[], options: RunOptions): Promise<void> {
  const { emit } = options;
  const failure = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal;
  // Every engine call in flight listens, and a large cluster has many.
  setMaxListeners(0, signal);
  const undos: (() => Promise<unknown>)[] = [];
  const origin = performance.now();

  async function execute(step: Step): Promise<void> {
    const { id, title } = step;
    const started = performance.now();
    let outcome: "done" | "failed" | "cancelled" = "done";
    try {
      if (title !== undefined) emit({ type: "step-started", id, title });
      await step.run?.({
        signal,
        emit,
        progress: (status) => emit({ type: "step-progress", id, title: title ?? id, status }),
        onRollback: (undo) => undos.push(undo),
      });
    } catch (error) {
      outcome = signal.aborted ? "cancelled" : "failed";
      failure.abort(error);
    }
    if (title === undefined) return;
    const durationMs = performance.now() - started;
    emit({ type: "step-ended", id, title, outcome, offsetMs: started - origin, durationMs });
  }

  const finished = new Map<string, Promise<void>>();
  for (const step of inDependencyOrder(steps)) {
    const needs = Promise.all((step.needs ?? []).flatMap((id) => finished.get(id) ?? []));
    const run = needs.then(() => (signal.aborted || step.skip ? undefined : execute(step)));
    finished.set(
      step.id,
      run.catch((error: unknown) => failure.abort(error)),
    );
  }
  await Promise.all(finished.values());
  if (!signal.aborted) return;

  if ((await options.beforeRollback?.(signal.reason)) ?? true) {
    for (const undo of undos.reverse()) {
      await undo().catch((error: unknown) => {
        emit({ type: "warning", message: `Could not clean up: ${messageOf(error)}` });
      });
    }
  }
  throw signal.reason;
}

function inDependencyOrder(steps: readonly Step[]): Step[] {
  const byId = new Map(steps.map((step) => [step.id, step]));
  if (byId.size < steps.length) throw new Error("Two steps have the same ID");
  const ordered = new Set<Step>();
  const visit = (id: string, path: readonly string[]): void => {
    const step = byId.get(id);
    if (!step) throw new Error(`Step "${path.at(-1) ?? ""}" needs "${id}", which does not exist`);
    if (path.includes(id)) throw new Error(`Steps need each other: ${[...path, id].join(" -> ")}`);
    if (ordered.has(step)) return;
    for (const need of step.needs ?? []) visit(need, [...path, id]);
    ordered.add(step);
  };
  for (const { id } of steps) visit(id, []);
  return [...ordered];
}
