import { hasCode, KindredError } from "../../../base/errors.ts";
import { emitterOf } from "../../../base/events.ts";
import { followedBy, type Step } from "../../../base/steps/runner.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import type { CreateOptions } from "../../../contract/operations.ts";
import type { Scope } from "../../context/context.ts";
import type { Call, Plan } from "../../run/call.ts";
import { runPlan } from "../../run/plan.ts";
import { imageSteps, planToFinish, waitStep } from "../new-cluster.ts";
import { confirmPortsStep } from "../old-steps.ts";
import { addonImagesStep, configImagesStep } from "../../provision/images.ts";
import { protectCluster } from "../../remake/protect.ts";
import { announceEndpoints } from "../../context/addons.ts";
import { addonsReady, readyStep, usable } from "../../kubernetes/readiness.ts";
import { ExecMultiplexer } from "../../node/exec-multiplexer.ts";
import type { NodeHandle } from "../../node/handle.ts";
import { withAddonPorts } from "../../../plan/addon-needs.ts";
import { loadConfig } from "../../../plan/config/load.ts";
import { addonSteps } from "./addon-steps.ts";
import { beginCreation, checkCanBecomeReady, type Creation, membersSoFar, nodesOf } from "./creation.ts";
import { nameHostInDnsStep, nameHostSteps } from "../../../features/host-name/steps.ts";
import {
  installCniStep,
  installStorageStep,
  joinControlPlanesStep,
  joinWorkersStep,
  kubeadmInitStep,
  manifestsStep,
  untaintStep,
} from "./kubernetes-steps.ts";
import {
  balancerStep,
  checkLimitsStep,
  ensureNetworkStep,
  prepareFirstNodeStep,
  prepareOtherNodesStep,
  startFirstNodeStep,
} from "./node-steps.ts";
import { speedupSteps } from "./speedups/steps.ts";

export async function createCluster<Cluster extends ClusterAccess>(
  scope: Scope,
  options: CreateOptions,
  clusterNamed: (name: string) => Cluster,
): Promise<Cluster> {
  const config = await loadConfig({ ...options, addons: scope.addons, emit: emitterOf(options) });
  if ((options.ready ?? false) !== false) checkCanBecomeReady(config);
  const cluster = clusterNamed(config.cluster.name);
  const { plain } = config.extensions;
  const multiplexer = plain ? undefined : new ExecMultiplexer();
  const kubeconfig = options.stopBeforeKubernetes ? undefined : "add";
  const operation = { command: "create cluster", scope, cluster, options, kubeconfig } as const;
  try {
    await runPlan(operation, (call) => planCreate(call, { config, options, multiplexer }));
    return cluster;
  } catch (error) {
    throw plain ? error : offeringPlain(error);
  } finally {
    await multiplexer?.close();
  }
}

async function planCreate(
  call: Call,
  input: Pick<Creation, "config" | "options" | "multiplexer">,
): Promise<Plan> {
  const engine = await call.provider.info(call);
  const config = withAddonPorts(call.scope.addons, input.config, engine);
  const finishing = await planToFinish(call, config, input.options);
  if (finishing) return finishing;

  const creation = await beginCreation(call, { ...input, config, engine });
  call.emit({ type: "info", message: `Creating cluster "${call.cluster.name}" ...` });
  const mustKeepRunning = (): NodeHandle[] => (creation.first.isSet ? nodesOf(creation) : []);
  return { steps: stepsOf(creation), oneAtATime: config.extensions.plain, live: creation, mustKeepRunning };
}

/** A plain create runs these one at a time, top to bottom. Otherwise each starts once its needs are met. */
function stepsOf(creation: Creation): Step[] {
  const { config, options, api, setup } = creation;
  const containers = [
    ...imageSteps(creation, config),
    ensureNetworkStep(creation),
    startFirstNodeStep(creation),
    { id: "network", needs: ["start-first-node"] },
    prepareFirstNodeStep(creation),
    prepareOtherNodesStep(creation),
    checkLimitsStep(creation),
    balancerStep(creation),
    ...nameHostSteps(creation),
  ];
  const whole = { id: "whole", run: creation.markWhole };
  if (options.stopBeforeKubernetes) return followedBy(containers, [whole]);

  const nodes = (): NodeHandle[] => nodesOf(creation);
  const work = [
    ...containers,
    { ...addonImagesStep(creation, config, nodes), needs: ["prepare-first-node", "prepare-other-nodes"] },
    { ...configImagesStep(creation.provider, config, nodes), needs: ["addon-images"] },
    kubeadmInitStep(creation),
    { id: "control-plane", needs: ["kubeadm-init"] },
    nameHostInDnsStep(creation),
    untaintStep(creation),
    installCniStep(creation),
    installStorageStep(creation),
    joinControlPlanesStep(creation),
    { id: "api", needs: ["control-plane", "join-control-planes", "addon-images"] },
    joinWorkersStep(creation),
    {
      id: "nodes",
      needs: ["api", "untaint", "join-workers"],
      run: () => (creation.members.value = membersSoFar(creation)),
    },
    { ...confirmPortsStep(creation), needs: ["nodes"] },
    ...addonSteps(creation),
    ...(config.extensions.plain ? [] : speedupSteps(creation)),
  ];
  return followedBy(followedBy(work, [manifestsStep(creation)]), [
    whole,
    {
      id: "protect",
      run: (context) =>
        protectCluster(creation.run.until(context.signal), creation.members.value, setup.value.record),
    },
    waitStep(creation, options.waitMs),
    readyStep(options, () => [
      ...usable(api.value, nodesOf(creation)),
      ...addonsReady({ ...creation, ...setup.value }),
    ]),
    { id: "endpoints", run: (context) => announceEndpoints({ ...setup.value, ...context }) },
  ]);
}

/** If Kubernetes does not come up, the tuning is one of the suspects. */
function offeringPlain(error: unknown): unknown {
  if (!hasCode(error, "KUBEADM_FAILED", "KUBELET_FAILED", "CONTROL_PLANE_FAILED", "PODS_FAILED", "NOT_READY"))
    return error;
  const { code, message, remedy = "" } = error;
  const offer = "To rule out kindred's speed-ups, try again with --plain.";
  return new KindredError(code, message, { remedy: `${remedy} ${offer}`.trim(), cause: error });
}
