import type { CallOptions, Reporting } from "../../base/events.ts";
import { StepResult } from "../../base/steps/result.ts";
import type { Step } from "../../base/steps/runner.ts";
import type { CreateOptions } from "../../contract/api.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Provider } from "../../contract/provider/index.ts";
import type { Scope } from "../../contract/scope.ts";
import type { Members } from "../../parts/cluster/members.ts";
import type { ClusterApi } from "../../parts/kubernetes/api.ts";

/** One run of an operation on one cluster. */
export interface Call extends Reporting {
  readonly scope: Scope;
  readonly provider: Provider;
  readonly cluster: ClusterAccess;
  /** Labels the containers that this call makes. */
  readonly callId: string;
}

export interface Operation {
  readonly scope: Scope;
  readonly cluster: ClusterAccess;
  readonly options: CallOptions & Pick<CreateOptions, "kubeconfig" | "retain">;
  /** What becomes of the cluster's kubeconfig entries, once all else has succeeded. */
  readonly kubeconfig?: "add" | "remove" | undefined;
}

/** What an operation will do, once its checks have passed. */
export interface Plan<Result> {
  readonly steps: readonly Step[];
  readonly oneAtATime?: boolean | undefined;
  /** The members and their API, for the kubeconfig to add. */
  readonly live?: LiveCluster;
  result(): Result;
}

/** A cluster whose nodes have booted. Steps fill it in. */
export interface LiveCluster {
  readonly members: StepResult<Members>;
  readonly api: StepResult<ClusterApi>;
}

export function newLiveCluster(): LiveCluster {
  return { members: new StepResult(), api: new StepResult() };
}
