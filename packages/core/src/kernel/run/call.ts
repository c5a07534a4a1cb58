import type { Reporting } from "../../base/events.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step } from "../../base/steps/runner.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Provider } from "../../contract/provider/index.ts";
import type { Run, Scope } from "../context/context.ts";
import type { Members } from "../cluster/members.ts";
import type { ClusterApi } from "../kubernetes/api.ts";
import type { NodeHandle } from "../node/handle.ts";

/** One run of an operation on one cluster. */
export interface Call extends Reporting {
  readonly run: Run;
  readonly scope: Scope;
  readonly provider: Provider;
  readonly cluster: ClusterAccess;
  /** Labels the containers that this call makes. */
  readonly callId: string;
  /** Says that what it makes is complete. If it is killed before this, the next call clears that away. */
  readonly markWhole: () => Promise<void>;
  readonly whileCreating: Run["whileCreating"];
  /** A create was killed after its cluster was whole, and before it wrote the kubeconfig. */
  readonly followsKilledCreate: boolean;
}

export function callOf(run: Run): Call {
  const { scope, provider, cluster, callId, signal, emit, whileCreating, followsKilledCreate } = run;
  const markWhole = (): Promise<void> => run.markComplete();
  return {
    run,
    scope,
    provider,
    cluster,
    callId,
    signal,
    emit,
    whileCreating,
    followsKilledCreate,
    markWhole,
  };
}

/** What an operation will do, once its checks have passed. */
export interface Plan {
  readonly steps: readonly Step[];
  readonly oneAtATime?: boolean | undefined;
  /** The members and their API, for the kubeconfig to add. */
  readonly live?: LiveCluster;
  /** If one of these stops or goes, the steps end at once rather than wait for it. */
  readonly mustKeepRunning?: () => readonly NodeHandle[];
  /** Removes the cluster that the call has replaced. That cannot be undone, so it runs once all else has succeeded. */
  readonly removeReplaced?: (() => Promise<void>) | undefined;
}

/** A cluster whose nodes have booted. Steps fill it in. */
export interface LiveCluster {
  readonly members: StepResult<Members>;
  readonly api: StepResult<ClusterApi>;
}

export function newLiveCluster(): LiveCluster {
  return { members: new StepResult(), api: new StepResult() };
}

export function bootedContainers({ members }: LiveCluster): readonly NodeHandle[] {
  return members.isSet ? members.value.containers : [];
}
