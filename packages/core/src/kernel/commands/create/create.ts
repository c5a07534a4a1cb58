import { hasCode, KindredError } from "../../../base/errors.ts";
import { emitterOf } from "../../../base/events.ts";
import type { CreateOptions } from "../../../contract/operations.ts";
import type { ClusterAccess } from "../../../contract/cluster.ts";
import { withAddonPorts } from "../../../plan/addons.ts";
import { loadConfig } from "../../../plan/config/load.ts";
import { membersOf } from "../../cluster/members.ts";
import { announceAddons } from "../../context/addons.ts";
import type { Run, Scope } from "../../context/context.ts";
import { checkNodeLimits } from "../../host/preflight.ts";
import { ExecMultiplexer } from "../../node/exec-multiplexer.ts";
import { waitForControlPlanes } from "../../power/waits.ts";
import { confirmPorts } from "../../provision/confirm-ports.ts";
import { corefileEdits } from "../../provision/corefile.ts";
import { announceNodes, loadAddonImages } from "../../provision/node.ts";
import { protectCluster } from "../../remake/protect.ts";
import { runOperation } from "../../run/operation.ts";
import { ensureImages, finishKilledCreate } from "../new-cluster.ts";
import { startAddonSteps } from "./addon-steps.ts";
import { installWorkloads, prepareFirstObjects, writeFirstObjects } from "./first-objects/first-objects.ts";
import * as kubernetes from "./kubernetes.ts";
import * as nodes from "./nodes.ts";
import { createPlainly } from "./plain.ts";
import { checkCanBecomeReady, type CreatePlan, planCreate } from "./plan.ts";
import { makeAdminKeyRsa } from "./speedups/admin-key.ts";
import { firstBootFiles, newServiceAccountKey } from "./speedups/first-boot.ts";
import * as headStart from "./speedups/head-start.ts";
import { awaitApiReady, awaitApiServer, beginInit, finishInit } from "./speedups/phased-init.ts";

const BOOT_FAILURES = [
  "NODE_DIED",
  "KUBEADM_FAILED",
  "KUBELET_FAILED",
  "CONTROL_PLANE_FAILED",
  "PODS_FAILED",
  "NOT_READY",
] as const;

export async function createCluster<Cluster extends ClusterAccess>(
  scope: Scope,
  options: CreateOptions,
  clusterNamed: (name: string) => Cluster,
): Promise<Cluster> {
  const given = await loadConfig({ ...options, addons: scope.addons, emit: emitterOf(options) });
  if ((options.ready ?? false) !== false) checkCanBecomeReady(given);
  const cluster = clusterNamed(given.cluster.name);
  const kubeconfig = options.stopBeforeKubernetes ? undefined : "add";
  const { plain } = given.extensions;
  try {
    await runOperation({ command: "create cluster", scope, cluster, options, kubeconfig }, async (run) => {
      const engine = await run.provider.info(run);
      const config = withAddonPorts(scope.addons, given, engine);
      if (await finishKilledCreate(run, config, options)) return;
      const plan = await planCreate(run, { config, engine, options });
      run.emit({ type: "info", message: `Creating cluster "${cluster.name}" ...` });
      await (plain ? createPlainly(run, plan) : create(run, plan));
    });
  } catch (error) {
    throw plain ? error : offeringPlain(error);
  }
  return cluster;
}

/**
 * The default create. It does what `createPlainly` does, but each part as soon as it can, and with the speed-ups.
 * What is awaited is the path that sets its time. What is started runs beside that, and `together` waits for it.
 */
async function create(run: Run, plan: CreatePlan): Promise<void> {
  const { config, options } = plan;
  const hasNodes = !config.extensions.apiOnly;
  const serviceAccountKey = run.start(newServiceAccountKey);
  const multiplexer = new ExecMultiplexer();
  run.defer(() => multiplexer.close());

  const [, onNetwork] = await run.all(
    (run) => ensureImages(run, config),
    (run) => nodes.ensureClusterNetwork(run, plan),
  );
  const { setup, started } = await nodes.startFirst(run, plan, {
    ...onNetwork,
    multiplexer,
    firstBootFiles: async (node) =>
      options.stopBeforeKubernetes ? [] : firstBootFiles(node, await serviceAccountKey),
  });
  const { record } = setup;

  const live = await run.together(async (run) => {
    // The nodes boot, and get their files and images.
    const milestones = startAddonSteps(run, plan.addonSteps, record);
    const others = run.start((run) => nodes.prepareOthers(run, plan, setup));
    const first = await nodes.prepareFirst(run, started, setup);
    const all = run.start(async () => [first.handle, ...(await others)]);
    void run.start((run) => checkNodeLimits(run, first.handle, plan.nodesOnEngine));
    const announced = run.start((run) => announceNodes(run, [first.handle], record));
    void run.start(async (run) => announceNodes(run, await others, record));
    const balancer = run.start((run) => nodes.startBalancerIfNeeded(run, all, setup));
    if (options.stopBeforeKubernetes) return undefined;
    const members = run.start(async () => membersOf(run.cluster.name, [...(await all), ...(await balancer)]));
    const addonImages = run.start(async (run) => loadAddonImages(run, await all, setup));
    void run.after([addonImages], async (run) => nodes.loadConfigImages(run, await all, config));

    // The kubelet starts the control plane. Its pods get a copy of the node's hosts file, which features may edit.
    const unpacked = run.start((run) => headStart.unpackApiServer(run, first));
    const serving = membersOf(run.cluster.name, [first.handle, ...(await balancer)]);
    await announced;
    const isPhased = await beginInit(run, first);

    // While the API server starts, there is CPU time for what the first pods will need.
    const launched = run.after([unpacked], (run) => headStart.awaitApiServerProcess(run, first));
    const corefileEdit = run.start((run) => corefileEdits(run, { controlPlane: first.handle, isNew: true }));
    const objects = run.after([launched], (run) => prepareFirstObjects(run, { first, config, corefileEdit }));
    if (hasNodes) void run.after([launched], (run) => headStart.unpackPodImages(run, first, others));
    const bridge = { members: serving, config };
    const bridged = run.after([launched], (run) => headStart.bridgeNodes(run, [first.handle], bridge));
    void run.after([launched], async (run) => headStart.bridgeNodes(run, await others, bridge));
    const isFirstConnected = run.after([objects], (run) => headStart.connectFirstNode(run, first, config));
    const adminKey = run.after([objects], (run) => makeAdminKeyRsa(run, first));

    // The API server pauses for a second before it is ready, and the node holds the controllers until then.
    const api = await awaitApiServer(run, first, serving);
    await bridged;
    const written = isPhased ? await writeFirstObjects(run, api, await objects) : undefined;
    const initFinished = isPhased ? run.start((run) => finishInit(run, first)) : Promise.resolve();
    await awaitApiReady(run, first, api);
    const installed = run.start(async (run) =>
      installWorkloads(run, api, { objects: await objects, written, initFinished }),
    );
    void run.start(async (run) => {
      const pods = { first, others: await others, isFirstConnected: await isFirstConnected, config };
      await headStart.connectPodNetwork(run, api, { ...pods, haveJoined: () => milestones.has("nodes") });
    });
    await Promise.all([initFinished, adminKey]);

    // The other nodes join. etcd pauses while it gains a member, so control planes wait for the writes above.
    const isAlone = plan.otherNodes.length === 0;
    if (!isAlone) await headStart.awaitJoinSignature(run, api);
    const schedulable = run.start(async (run) => {
      if (!isAlone) await kubernetes.joinWorkers(run, await others);
      else if (hasNodes) await kubernetes.admitWorkloads(run, api, first.handle);
    });
    await installed;
    await kubernetes.joinControlPlanes(run, first, await others);
    await addonImages;
    milestones.reach("api");
    await schedulable;
    milestones.reach("nodes");
    return confirmPorts(run, { members: await members, api });
  });
  if (!live) return run.markComplete();

  for (const feature of plan.contributions) await feature.finish?.(run, live);
  await run.all(
    (run) => run.markComplete(),
    (run) => protectCluster(run, live.members, record),
    (run) => hasNodes && waitForControlPlanes(run, live, options.waitMs),
    (run) => kubernetes.waitUntilUsable(run, live, { options, record }),
    (run) => announceAddons(run, record),
  );
  run.addToKubeconfig(live);
}

/** If a node or Kubernetes does not come up, the speed-ups are among the suspects. */
function offeringPlain(error: unknown): unknown {
  if (!hasCode(error, ...BOOT_FAILURES)) return error;
  const { code, message, remedy = "" } = error;
  const offer = "To rule out kindred's speed-ups, try again with --plain.";
  return new KindredError(code, message, { remedy: `${remedy} ${offer}`.trim(), cause: error });
}
