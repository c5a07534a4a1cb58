// Serves the operations that still give a graph of steps.
import type { Step } from "../../base/steps/runner.ts";
import type { ReadyOptions } from "../../contract/operations.ts";
import { resumeCluster } from "../power/resume.ts";
import type { CreateOptions } from "../../contract/operations.ts";
import type { Config, NodeConfig } from "../../contract/config.ts";
import { waitForControlPlanes } from "../power/wait-control-planes.ts";
import { ensureImages, finishKilledCreate } from "./new-cluster.ts";
import type { Call, LiveCluster, Plan } from "../run/call.ts";

export interface Resume extends Call, LiveCluster, ReadyOptions {
  readonly stillRunning: readonly string[];
}

export function resumeSteps({ run, members, api, ready, stillRunning }: Resume): Step[] {
  const resume: Step["run"] = async ({ signal }) =>
    (api.value = (await resumeCluster(run.until(signal), members.value, { ready, stillRunning })).api);
  return [{ id: "api", needs: ["nodes"], run: resume }];
}

export function imageSteps({ run }: Call, config: Config, nodes: readonly NodeConfig[]): Step[] {
  return [{ id: "images", run: ({ signal }) => ensureImages(run.until(signal), config, nodes) }];
}

export async function planToFinish(
  { run }: Call,
  config: Config,
  options: CreateOptions,
): Promise<Plan | undefined> {
  return (await finishKilledCreate(run, config, options)) ? { steps: [] } : undefined;
}

export function waitStep({ run, members, api }: Resume, waitMs?: number): Step {
  const wait: Step["run"] = ({ signal }) =>
    waitForControlPlanes(run.until(signal), { members: members.value, api: api.value }, waitMs);
  return { id: "wait", run: wait };
}
