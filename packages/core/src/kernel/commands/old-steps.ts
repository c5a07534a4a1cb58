// Serves the operations that still give a graph of steps.
import type { Step } from "../../base/steps/runner.ts";
import type { ReadyOptions } from "../../contract/operations.ts";
import { resumeCluster } from "../power/resume.ts";
import { confirmPorts } from "../provision/confirm-ports.ts";
import type { Call, LiveCluster } from "../run/call.ts";

export interface Resume extends Call, LiveCluster, ReadyOptions {
  readonly stillRunning: readonly string[];
}

export function resumeSteps({ run, members, api, ready, stillRunning }: Resume): Step[] {
  const resume: Step["run"] = async ({ signal }) =>
    (api.value = (await resumeCluster(run.until(signal), members.value, { ready, stillRunning })).api);
  return [{ id: "api", needs: ["nodes"], run: resume }];
}

export function confirmPortsStep({ run, members, api }: Call & LiveCluster): Step {
  const confirm: Step["run"] = async ({ signal }) =>
    (api.value = (await confirmPorts(run.until(signal), { members: members.value, api: api.value })).api);
  return { id: "confirm-ports", run: confirm };
}
