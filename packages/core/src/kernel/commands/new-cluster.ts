import { hasCode } from "../../base/errors.ts";
import type { Step } from "../../base/steps/runner.ts";
import { formatSeconds } from "../../base/wait.ts";
import type { Config, NodeConfig } from "../../contract/config.ts";
import { type NamedNode, nameNodes, needsBalancer } from "../../contract/names.ts";
import type { CreateOptions } from "../../contract/operations.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { clusterExists, listClusters } from "../cluster/discovery.ts";
import { listContainers, membersOf } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { preflight } from "../host/preflight.ts";
import { nodeReady, waitFor } from "../kubernetes/readiness.ts";
import { addonPortKeys } from "../../plan/addon-needs.ts";
import { BALANCER_IMAGE } from "../../plan/containers.ts";
import { checkLimitsFit } from "../../plan/node-limits.ts";
import { type Call, type LiveCluster, newLiveCluster, type Plan } from "../run/call.ts";
import { ensureImageStep } from "../images/pull.ts";
import { kubeletReported } from "../power/reported-since-boot.ts";
import { resumeSteps } from "./old-steps.ts";

// What a create and a restore share.

/**
 * Refuses a name that is taken and a host that is unfit. Resolves with how many other nodes run.
 * With `replaced`, the name may be taken, and those ports are about to be free.
 */
export async function checkNewCluster(
  call: Call,
  config: Config,
  {
    engine,
    nodes = nameNodes(config.cluster.name, config.cluster.nodes),
    replaced,
  }: {
    readonly engine: EngineInfo;
    readonly nodes?: readonly NamedNode[];
    readonly replaced?: readonly { readonly hostPort?: number }[] | undefined;
  },
): Promise<number> {
  const clusters = await listClusters(call.provider, call);
  const existing = clusters.find(({ name }) => name === call.cluster.name);
  if (existing && !replaced) throw clusterExists(existing);
  checkLimitsFit(config, nodes, engine);
  await preflight(call.run, {
    config: { ...config, cluster: { ...config.cluster, nodes } },
    engine,
    holds: replaced,
    addonKeys: addonPortKeys(call.scope.addons, config, engine),
  });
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

/** The plan for a create that repeats one which was killed when only its waits and its kubeconfig were left. */
export async function planToFinish(
  call: Call,
  config: Config,
  options: CreateOptions,
): Promise<Plan | undefined> {
  const containers = call.followsKilledCreate
    ? await listContainers(call.provider, call.cluster.name, call)
    : [];
  if (!containers[0] || containers.some(({ running }) => !running)) return undefined;
  const members = membersOf(call.cluster.name, containers);
  const record = await readRecord(members.controlPlane, call);
  if (JSON.stringify(record?.config) !== JSON.stringify(config)) return undefined;

  call.emit({
    type: "info",
    message: `Finishing the interrupted create of cluster "${call.cluster.name}" ...`,
  });
  const resume = {
    ...call,
    ...newLiveCluster(),
    ready: options.ready,
    stillRunning: containers.map(({ name }) => name),
  };
  resume.members.value = members;
  const steps = [
    { id: "nodes" },
    ...resumeSteps(resume),
    { ...waitStep(resume, options.waitMs), needs: ["api"] },
  ];
  return { steps, live: resume, mustKeepRunning: () => containers };
}

/** For the first container: of two calls with one name, the one that makes it wins. */
export function asNameClash({ cluster }: Call): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, "NAME_IN_USE")
      ? clusterExists({ name: cluster.name, state: "running" }, error)
      : error;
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

/** The images of the nodes, and of any balancer, with what to call each. */
export function requiredImages(
  { cluster }: Config,
  nodes: readonly NodeConfig[] = cluster.nodes,
): { image: string; kind?: string }[] {
  const images = [...new Set(nodes.map(({ image }) => image))].map((image) => ({ image }));
  const balancer = { image: BALANCER_IMAGE, kind: "the balancer's image" };
  return needsBalancer(cluster.nodes) ? [...images, balancer] : images;
}
