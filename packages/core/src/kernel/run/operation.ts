import { randomUUID } from "node:crypto";
import { race, withChildSignal } from "../../base/concurrency.ts";
import { hasCode, messageOf } from "../../base/errors.ts";
import { type CallOptions, type Emit, withoutRepeatedWarnings } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { CreateOptions } from "../../contract/operations.ts";
import { Context, type LiveCluster, type Run, type Scope } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import {
  addToKubeconfig,
  checkKubeconfigFile,
  refuseIfElsewhere,
  removeFromKubeconfig,
} from "./kubeconfig.ts";
import { type CommandName, removeClaim } from "./lock/claims.ts";
import { ClusterLock } from "./lock/lock.ts";
import { watchContainers } from "./watch.ts";

export interface Operation {
  readonly command: CommandName;
  readonly scope: Scope;
  readonly cluster: ClusterAccess;
  readonly options: CallOptions &
    Pick<CreateOptions, "kubeconfig" | "retain"> & {
      /** Given by a caller that wants to know the call's containers later. */
      readonly callId?: string;
    };
  /** What becomes of the cluster's kubeconfig entries, once all else has succeeded. */
  readonly kubeconfig?: "add" | "remove" | undefined;
}

type Task = (run: Run) => Promise<unknown>;

/** What an operation has told the frame so far. */
interface Progress {
  readonly watched: NodeHandle[];
  readonly undos: Task[];
  readonly deferred: Task[];
  isComplete?: boolean;
  live?: LiveCluster;
  removeReplaced?: Task;
  /** The claim then stays behind, so that the next call clears what this one could not. */
  hasLeftovers?: boolean;
}

/**
 * Runs every operation that changes a cluster. `body` is plain async code, which refuses what it can before it changes
 * anything. This frame owns the rest: the lock, recovery from killed calls, cancellation, the logs of a failure, undo
 * and the kubeconfig.
 */
export function runOperation<Result>(
  operation: Operation,
  body: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { scope, cluster, command, options } = operation;
  return withChildSignal(options, async (controller) => {
    const { signal } = controller;
    const emit = emitterThatCancels(options, controller);
    if (operation.kubeconfig === "add") await checkKubeconfigFile(scope, { ...options, signal });
    const provider = await scope.provider({ signal, onEvent: emit });
    const { callId = randomUUID() } = options;
    const lock = new ClusterLock(provider, cluster.name, { call: callId, command });
    const progress: Progress = { watched: [], undos: [], deferred: [] };
    const context = new Context({ scope, provider, cluster, signal, emit });
    const run = asRun(context, { command, callId, lock, progress });
    if (operation.kubeconfig === "remove") await refuseIfElsewhere(run, options);

    const holding = new AbortController();
    try {
      const dead = await lock.acquire(run);
      lock.hold(holding).catch((error: unknown) => holding.signal.aborted || controller.abort(error));
      const unresolved =
        dead.length > 0 ? await (await import("./recovery.ts")).recover(run, command, dead) : [];
      Object.assign(run, { followsKilledCreate: unresolved.length > 0 });

      const result = await carryOut(run, { operation, body, progress }).catch(async (error: unknown) => {
        // A delete is waiting to remove all there is.
        if (progress.undos.length > 0 && !hasCode(error, "CLUSTER_DELETED"))
          await undoOrRetain(run, { lock, progress, retain: options.retain });
        throw error;
      });
      if (progress.removeReplaced) {
        progress.hasLeftovers = true;
        await lock.mark("whole");
        await progress.removeReplaced(run.uncancellable());
        progress.hasLeftovers = false;
      }
      for (const claim of unresolved) await removeClaim(provider, claim);
      return result;
    } finally {
      await cleanUp(run, progress.deferred);
      holding.abort();
      const letGo = progress.hasLeftovers ? lock.abandon() : lock.release().catch(() => lock.abandon());
      await letGo.catch(() => undefined);
    }
  });
}

/** A listener that throws cancels the call, and must not get in the way of its undo. */
function emitterThatCancels({ onEvent }: CallOptions, controller: AbortController): Emit {
  return withoutRepeatedWarnings((event) => {
    try {
      onEvent?.(event);
    } catch (error) {
      controller.abort(error);
    }
  });
}

function asRun(
  context: Context,
  {
    command,
    callId,
    lock,
    progress,
  }: Pick<Run, "command" | "callId"> & { readonly lock: ClusterLock; readonly progress: Progress },
): Run {
  const own: Omit<Run, keyof Context> = {
    command,
    callId,
    followsKilledCreate: false,
    async markComplete(this: Run) {
      this.signal.throwIfAborted();
      progress.isComplete = true;
      await lock.mark("whole");
    },
    whileCreating: (name, create) => lock.whileCreating(name, create),
    watch: (nodes) => progress.watched.push(...nodes),
    onUndo: (undo) => progress.undos.push(undo),
    defer: (release) => progress.deferred.push(release),
    addToKubeconfig: (live) => (progress.live = live),
    removeReplacedLast: (remove) => (progress.removeReplaced = remove),
  };
  return Object.assign(context, own);
}

/**
 * The kubeconfig comes last. So a create that fails never takes the user's current context away, and a kubeconfig that
 * cannot be changed does not keep a deleted cluster's nodes alive. Once it is written, a cancellation is too late.
 */
async function carryOut<Result>(
  run: Run,
  {
    operation,
    body,
    progress,
  }: {
    readonly operation: Operation;
    readonly body: (run: Run) => Promise<Result>;
    readonly progress: Progress;
  },
): Promise<Result> {
  const result = await race(
    [
      (signal) => run.until(signal).together(body),
      (signal) => watchContainers(run.until(signal), progress.watched),
    ],
    run,
  );
  const { kubeconfig, options } = operation;
  if (kubeconfig === "remove") await removeFromKubeconfig(run, options);
  if (kubeconfig === "add" && progress.live) await addToKubeconfig(run, progress.live, options);
  if (hasCode(run.signal.reason, "CLUSTER_DELETED")) run.signal.throwIfAborted();
  return result;
}

async function undoOrRetain(
  run: Run,
  {
    lock,
    progress,
    retain,
  }: { readonly lock: ClusterLock; readonly progress: Progress; readonly retain: boolean | undefined },
): Promise<void> {
  const { keepLogsOfFailure, markFailedCreate, nodesMadeBy } = await import("./failure.ts");
  // If the engine does not tell, there may be nodes.
  const made = await nodesMadeBy(run).catch(() => undefined);
  if (made?.length !== 0) {
    if (made && !run.signal.aborted) await keepLogsOfFailure(run);
    if (retain) {
      const { name } = run.cluster;
      const message = progress.removeReplaced
        ? `Kept the nodes. \`kindred start cluster --name ${name}\` removes them, and brings the old cluster back.`
        : `Kept the nodes. Remove them with \`kindred delete cluster --name ${name}\`.`;
      run.emit({ type: "info", message });
      progress.hasLeftovers = progress.removeReplaced !== undefined;
      if (!progress.isComplete) await markFailedCreate(run);
      return;
    }
    await lock.mark("making").catch(() => undefined);
  }
  progress.hasLeftovers = !(await cleanUp(run, progress.undos));
}

/** Runs every task, latest first, and tells whether all succeeded. */
async function cleanUp(run: Run, tasks: readonly Task[]): Promise<boolean> {
  let isClean = true;
  for (const task of tasks.toReversed()) {
    await task(run.uncancellable()).catch((error: unknown) => {
      isClean = false;
      run.emit({ type: "warning", message: `Could not clean up: ${messageOf(error)}` });
    });
  }
  return isClean;
}
