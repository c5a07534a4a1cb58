import type { Cancel } from "../cancel.ts";
import type { ErrorCode } from "../error-codes.ts";
import { hasCode, messageOf } from "../errors.ts";
import type { Emit } from "../events.ts";
import { race, withChildSignal } from "../concurrency.ts";
import { reportPassedOver } from "./optional.ts";

/** One piece of work. It starts as soon as the steps that it needs are done. */
export interface Step {
  readonly id: string;
  /** A step without a title only joins others together, and reports nothing. */
  readonly title?: string;
  readonly needs?: readonly string[];
  /** Steps that must wait for this one, so that they need not know of it. */
  readonly before?: readonly string[];
  /** A skipped step counts as done once its needs are. A function is asked at that moment. */
  readonly skip?: boolean | (() => boolean);
  /** It only saves time, so its failure is passed over, unless that has one of the `fatalCodes`. */
  readonly optional?: boolean;
  readonly fatalCodes?: readonly ErrorCode[];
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
  /** Runs one step at a time, in the list's order where their needs allow. */
  readonly oneAtATime?: boolean | undefined;
  /** Runs beside the steps, and fails them by rejecting. */
  readonly watch?: (signal: AbortSignal) => Promise<never>;
  readonly onUndo?: (undo: () => Promise<unknown>) => void;
  /** Runs after a failure, once every step has stopped. Resolving with `false` prevents the rollback. */
  readonly beforeRollback?: (error: unknown) => Promise<boolean>;
}

/** Runs a graph of steps. The first failure cancels the rest, is rolled back, and is what rejects. */
export function runSteps(steps: readonly Step[], options: RunOptions): Promise<void> {
  return withChildSignal(options, (failure) => runGraph(steps, failure, options));
}

async function runGraph(
  steps: readonly Step[],
  failure: AbortController,
  options: RunOptions,
): Promise<void> {
  const { emit } = options;
  const { signal } = failure;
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
        onRollback: options.onUndo ?? ((undo) => undos.push(undo)),
      });
    } catch (error) {
      const isPassedOver = step.optional && !signal.aborted && !hasCode(error, ...(step.fatalCodes ?? []));
      outcome = signal.aborted || isPassedOver ? "cancelled" : "failed";
      if (isPassedOver) reportPassedOver(id, error, emit);
      else failure.abort(error);
    }
    if (title === undefined) return;
    const durationMs = performance.now() - started;
    emit({ type: "step-ended", id, title, outcome, offsetMs: started - origin, durationMs });
  }

  const finished = new Map<string, Promise<void>>();
  for (const step of inDependencyOrder(steps)) {
    const awaited = options.oneAtATime ? [...finished.keys()] : step.needs;
    const needs = Promise.all(awaited.flatMap((id) => finished.get(id) ?? []));
    const run = needs.then(() => (signal.aborted || isSkipped(step) ? undefined : execute(step)));
    finished.set(
      step.id,
      run.catch((error: unknown) => failure.abort(error)),
    );
  }
  const all = Promise.all(finished.values());
  const { watch } = options;
  if (watch)
    await race<unknown>(
      [() => all, (ended) => watch(ended).catch((error: unknown) => ended.aborted || failure.abort(error))],
      {},
    );
  await all;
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

type OrderedStep = Step & { readonly needs: readonly string[] };

function inDependencyOrder(steps: readonly Step[]): OrderedStep[] {
  const earlier = (id: string): string[] =>
    steps.filter(({ before }) => before?.includes(id)).map(({ id }) => id);
  const byId = new Map(
    steps.map((step) => [step.id, { ...step, needs: [...(step.needs ?? []), ...earlier(step.id)] }]),
  );
  if (byId.size < steps.length) throw new Error("Two steps have the same ID");
  const ordered = new Set<OrderedStep>();
  const visit = (id: string, path: readonly string[]): void => {
    const step = byId.get(id);
    if (!step) throw new Error(`Step "${path.at(-1) ?? ""}" needs "${id}", which does not exist`);
    if (path.includes(id)) throw new Error(`Steps need each other: ${[...path, id].join(" -> ")}`);
    if (ordered.has(step)) return;
    for (const need of step.needs) visit(need, [...path, id]);
    ordered.add(step);
  };
  for (const { id } of steps) visit(id, []);
  return [...ordered];
}

/** Adds an optional, earlier try at a step's work. The step itself then runs only if that did not succeed. */
export function triedEarly(step: Step, early: Pick<Step, "needs" | "skip" | "run">): Step[] {
  let isDone = false;
  const run = async (context: StepContext): Promise<void> => {
    await (early.run ? early : step).run?.(context);
    isDone = true;
  };
  return [
    { ...early, id: `early-${step.id}`, before: [step.id], optional: true, run },
    { ...step, skip: () => isDone || isSkipped(step) },
  ];
}

function isSkipped({ skip = false }: Step): boolean {
  return typeof skip === "function" ? skip() : skip;
}

/** Makes each of the last steps wait for all the others. */
export function followedBy(steps: readonly Step[], last: readonly Step[]): Step[] {
  const needs = steps.map(({ id }) => id);
  return [...steps, ...last.map((step) => ({ ...step, needs }))];
}
