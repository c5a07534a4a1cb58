import { hasCode } from "../base/errors.ts";
import type { Step } from "../base/steps/runner.ts";
import { formatSeconds } from "../base/steps/wait.ts";
import type { ClusterRecord } from "../contract/cluster.ts";
import type { Config, NodeConfig } from "../contract/config.ts";
import { needsBalancer, networkName } from "../contract/names.ts";
import type { EngineInfo } from "../contract/provider/index.ts";
import { clusterExists, listClusters } from "../parts/cluster/discovery.ts";
import { preflight } from "../parts/host/preflight.ts";
import { nodeReady, waitFor } from "../parts/kubernetes/readiness.ts";
import { BALANCER_IMAGE } from "../plan/containers.ts";
import type { Call, LiveCluster } from "./frame/call.ts";
import { createdBy } from "./provision/placement.ts";
import { ensureImageStep } from "./pull-image.ts";
import { kubeletReported } from "./resume/reported-since-boot.ts";
import { removeAddons, removeContainers, removeOwned } from "./teardown.ts";

// What a create and a restore share.

/** Refuses a name that is taken and a host that is unfit. Resolves with how many other nodes run. */
export async function checkNewCluster(call: Call, config: Config, engine: EngineInfo): Promise<number> {
  const clusters = await listClusters(call.provider, call);
  if (clusters.some(({ name }) => name === call.cluster.name)) throw clusterExists(call.cluster.name);
  await preflight({ ...call, config, engine });
  return clusters.flatMap(({ nodes }) => nodes).filter(({ running }) => running).length;
}

export function imageSteps(
  { provider }: Call,
  { cluster }: Config,
  nodes: readonly NodeConfig[] = cluster.nodes,
): Step[] {
  const steps = [...new Set(nodes.map(({ image }) => image))].map((image) =>
    ensureImageStep(provider, image),
  );
  if (needsBalancer(cluster.nodes))
    steps.push(ensureImageStep(provider, BALANCER_IMAGE, "the balancer's image"));
  return [...steps, { id: "images", needs: steps.map(({ id }) => id) }];
}

export async function undoNewCluster(call: Call, record: ClusterRecord): Promise<void> {
  const { provider, cluster } = call;
  const made = await createdBy(call);
  if (made.length > 0) await removeAddons({ ...call, signal: undefined, record });
  await removeContainers(provider, made, {});
  // Any node that is left belongs to another call, and so does all else under the cluster's name.
  if ((await cluster.nodes()).length > 0) return;
  await removeOwned(provider, { cluster: cluster.name, network: networkName(record.config) }, {});
}

/** For the first container: of two calls with one name, the one that makes it wins. */
export function asNameClash({ cluster }: Call): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, "NAME_IN_USE") ? clusterExists(cluster.name, error) : error;
  };
}

/** kind's `--wait`, which only warns when time is up. */
export function waitStep({ members, api }: LiveCluster, timeoutMs = 0): Step {
  return {
    id: "wait",
    title: `Waiting ≤ ${formatSeconds(timeoutMs)} for control-plane = Ready`,
    skip: timeoutMs <= 0,
    async run(context) {
      const started = performance.now();
      const conditions = members.value.controlPlanes.flatMap((node) => [
        kubeletReported(api.value, node),
        nodeReady(api.value, node),
      ]);
      try {
        await waitFor(conditions, { ...context, timeoutMs });
        context.emit({ type: "info", message: `Ready after ${formatSeconds(performance.now() - started)}` });
      } catch (error) {
        if (!hasCode(error, "NOT_READY")) throw error;
        context.emit({ type: "warning", message: error.message });
      }
    },
  };
}
