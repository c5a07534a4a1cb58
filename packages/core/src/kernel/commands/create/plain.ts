import { membersOf } from "../../cluster/members.ts";
import { announceAddons } from "../../context/addons.ts";
import type { Run } from "../../context/context.ts";
import { checkNodeLimits } from "../../host/preflight.ts";
import { ensureImage } from "../../images/pull.ts";
import { waitForControlPlanes } from "../../power/waits.ts";
import { confirmPorts } from "../../provision/confirm-ports.ts";
import { corefileEdits, updateCorefile } from "../../provision/corefile.ts";
import { announceNodes, loadAddonImages } from "../../provision/node.ts";
import { protectCluster } from "../../remake/protect.ts";
import { requiredImages } from "../new-cluster.ts";
import { runAddonStep } from "./addon-steps.ts";
import * as kubernetes from "./kubernetes.ts";
import * as nodes from "./nodes.ts";
import type { CreatePlan } from "./plan.ts";

/** The create behind `--plain`: kind's order of work, one step at a time, with no speed-up. */
export async function createPlainly(run: Run, plan: CreatePlan): Promise<void> {
  const { config, options } = plan;
  for (const { image, kind } of requiredImages(config)) await ensureImage(run, image, kind);
  const { setup, started } = await nodes.startFirst(run, plan, await nodes.ensureClusterNetwork(run, plan));
  const { record } = setup;
  const first = await nodes.prepareFirst(run, started, setup);
  const others = await nodes.prepareOthers(run, plan, setup);
  const all = [first.handle, ...others];
  await checkNodeLimits(run, first.handle, plan.nodesOnEngine);
  const balancer = await nodes.startBalancerIfNeeded(run, all, setup);
  await announceNodes(run, all, record);
  if (options.stopBeforeKubernetes) return run.markComplete();

  await loadAddonImages(run, all, setup);
  await nodes.loadConfigImages(run, all, config);
  const members = membersOf(run.cluster.name, [...all, ...balancer]);
  const api = await kubernetes.kubeadmInit(run, first, members);
  await updateCorefile(run, api, await corefileEdits(run, { controlPlane: first.handle, isNew: true }));
  if (!config.extensions.apiOnly) {
    if (others.length === 0) await kubernetes.admitWorkloads(run, api, first.handle);
    await kubernetes.installCni(run, api, { first, config });
    await kubernetes.installStorage(run, api, first);
  }
  await kubernetes.joinControlPlanes(run, first, others);
  await kubernetes.joinWorkers(run, others);
  const live = await confirmPorts(run, { members, api });
  for (const step of plan.addonSteps) await runAddonStep(run, step, record);
  for (const feature of plan.contributions) await feature.finish?.(run, live);

  await run.markComplete();
  await protectCluster(run, members, record);
  if (!config.extensions.apiOnly) await waitForControlPlanes(run, live, options.waitMs);
  await kubernetes.waitUntilUsable(run, live, { options, record });
  await announceAddons(run, record);
  run.addToKubeconfig(live);
}
