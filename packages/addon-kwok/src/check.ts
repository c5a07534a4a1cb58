import type { Cancel, Check, ClusterAccess, Node } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import type { Connection } from "./api.ts";
import { DEPLOYMENT_PATH, SEE_CONTROLLER_LOG } from "./controller.ts";
import { readManifest, runningContainers, SEE_EXPORTED_LOGS, staticPodHost } from "./static-pod.ts";

/** It says nothing if there is no controller, as when no node has ever been simulated. */
export async function checkController(cluster: ClusterAccess, { signal }: Cancel): Promise<Check[]> {
  const host = await staticPodHost(cluster, { signal });
  const runs = host
    ? await lookAtStaticPod(host, { signal })
    : await lookAtDeployment({ api: await cluster.api({ signal }), signal });
  if (runs === undefined) return [];
  const id = "simulated-nodes";
  if (runs) return [{ id, status: "ok", message: "The controller of simulated nodes runs" }];
  const remedy = host ? SEE_EXPORTED_LOGS : SEE_CONTROLLER_LOG;
  return [{ id, status: "failed", message: "The controller of simulated nodes does not run", remedy }];
}

async function lookAtDeployment({ api, signal }: Connection): Promise<boolean | undefined> {
  const deployment = (await api
    .request({ path: DEPLOYMENT_PATH }, { signal })
    .catch(ignoring("NOT_FOUND"))) as { status: { readyReplicas?: number } } | undefined;
  return deployment && Boolean(deployment.status.readyReplicas);
}

async function lookAtStaticPod(host: Node, options: Cancel): Promise<boolean | undefined> {
  if ((await readManifest(host, options)) === undefined) return undefined;
  return (await runningContainers(host, options)).length > 0;
}
