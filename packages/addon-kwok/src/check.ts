import type { Check } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import type { Connection } from "./api.ts";
import { DEPLOYMENT_PATH, SEE_CONTROLLER_LOG } from "./controller.ts";

/** It says nothing if there is no controller, as when no node has ever been simulated. */
export async function checkController({ api, signal }: Connection): Promise<Check[]> {
  const deployment = (await api
    .request({ path: DEPLOYMENT_PATH }, { signal })
    .catch(ignoring("NOT_FOUND"))) as { status: { readyReplicas?: number } } | undefined;
  if (!deployment) return [];
  const id = "simulated-nodes";
  return deployment.status.readyReplicas
    ? [{ id, status: "ok", message: "The controller of simulated nodes runs" }]
    : [
        {
          id,
          status: "failed",
          message: "The controller of simulated nodes does not run",
          remedy: SEE_CONTROLLER_LOG,
        },
      ];
}
