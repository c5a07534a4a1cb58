import { activeAddons } from "../../parts/addon-hooks.ts";
import { clusterExists, listClusters } from "../../parts/cluster/discovery.ts";
import { networkName } from "../../contract/names.ts";
import type { ClusterAccess, NodeFile } from "../../contract/cluster.ts";
import { loadConfig } from "../../plan/config/load.ts";
import type { Config } from "../../contract/config.ts";
import { preflight } from "../../parts/host/preflight.ts";
import { hasCode, KindredError } from "../../base/errors.ts";
import { rehearsePatches } from "../../plan/kubeadm/render.ts";
import { checkKubeconfig } from "../../parts/kubeconfig/files.ts";
import { type Emit, emitterOf, withoutRepeatedWarnings } from "../../base/events.ts";
import type { Scope } from "../../contract/scope.ts";
import type { CreateOptions } from "../../contract/api.ts";
import { keepLogsOfFailure } from "../../lifecycle/logs/failure.ts";
import { runSteps, type Step } from "../../base/steps/runner.ts";
import { addonSteps } from "./addon-steps.ts";
import { type Creation, type CreationInput, newCreation } from "./creation.ts";
import { finishingSteps } from "./finishing-steps.ts";
import { headStartSteps } from "./speedups/steps.ts";
import { kubernetesSteps } from "./kubernetes-steps.ts";
import { nodeSteps } from "./node-steps.ts";
import { phasedInitSteps, rsaKeySteps } from "./speedups/phased-init.ts";

export async function createCluster<Cluster extends ClusterAccess>(
  scope: Scope,
  options: CreateOptions,
  clusterNamed: (name: string) => Cluster,
): Promise<Cluster> {
  const { signal = new AbortController().signal, retain = false } = options;
  const emit = withoutRepeatedWarnings(emitterOf(options));
  const config = await loadConfig({ ...options, addons: scope.addons, emit });
  const cluster = clusterNamed(config.cluster.name);
  const creation = newCreation(await checkBeforehand({ scope, options, config, cluster }, { signal, emit }));

  emit({ type: "info", message: `Creating cluster "${cluster.name}" ...` });
  await runSteps(stepsOf(creation), {
    signal,
    emit,
    oneAtATime: config.extensions.plain,
    async beforeRollback() {
      if (!creation.claimed.isSet) return true;
      if (!signal.aborted) await keepLogsOfFailure(cluster, scope, { signal, emit });
      if (retain)
        emit({
          type: "info",
          message: `Kept the nodes. Remove them with \`kindred delete cluster --name ${cluster.name}\`.`,
        });
      return !retain;
    },
  })
    .catch((error: unknown) => {
      throw config.extensions.plain ? error : offeringPlain(error);
    })
    .finally(() => creation.session.close());
  return cluster;
}

/** If Kubernetes does not come up, the tuning is one of the suspects. */
function offeringPlain(error: unknown): unknown {
  if (!hasCode(error, "KUBEADM_FAILED", "KUBELET_FAILED", "CONTROL_PLANE_FAILED", "PODS_FAILED", "NOT_READY"))
    return error;
  const { code, message, remedy = "" } = error as KindredError;
  const offer = "To rule out kindred's speed-ups, try again with --plain.";
  return new KindredError(code, message, { remedy: `${remedy} ${offer}`.trim(), cause: error });
}

function stepsOf(creation: Creation): Step[] {
  if (creation.options.stopBeforeKubernetes) return nodeSteps(creation);
  const steps = [
    ...nodeSteps(creation),
    ...kubernetesSteps(creation),
    ...(creation.config.extensions.plain
      ? []
      : [...phasedInitSteps(creation), ...rsaKeySteps(creation), ...headStartSteps(creation)]),
    ...addonSteps(creation),
  ];
  return [
    ...steps,
    ...finishingSteps(
      creation,
      steps.map(({ id }) => id),
    ),
  ];
}

/** Refuses all that can be refused before any container exists. */
async function checkBeforehand(
  input: Pick<CreationInput, "scope" | "options" | "config" | "cluster">,
  context: { readonly signal: AbortSignal; readonly emit: Emit },
): Promise<CreationInput> {
  const { scope, options, config, cluster } = input;
  if (options.ready !== undefined && options.ready !== false) checkCanBecomeReady(config);
  if (options.kubeconfig !== false && !options.stopBeforeKubernetes) {
    await checkKubeconfig({ path: options.kubeconfig, env: scope.env }, context);
  }
  const provider = await scope.provider({ signal: context.signal, onEvent: context.emit });
  const [engine, clusters] = await Promise.all([provider.info(context), listClusters(provider, context)]);
  if (clusters.some(({ name }) => name === cluster.name)) throw clusterExists(cluster.name);
  rehearsePatches(config, { addons: scope.addons, engine });
  await preflight({ config, engine, ...context });

  const addonFiles: NodeFile[] = [];
  for (const { addon, settings } of activeAddons(scope.addons, config)) {
    const network = networkName(config);
    const files = await addon.prepare?.({
      settings,
      config: config.cluster,
      provider,
      engine,
      network,
      ...context,
    });
    addonFiles.push(...(files ?? []));
  }
  const otherNodes = clusters.flatMap(({ nodes }) => nodes).filter(({ running }) => running).length;
  return { ...input, provider, engine, addonFiles, otherNodes };
}

function checkCanBecomeReady({ cluster: { networking } }: Config): void {
  if (!networking.disableDefaultCNI && networking.kubeProxyMode !== "none") return;
  const [setting, missing] = networking.disableDefaultCNI
    ? ["disableDefaultCNI", "a pod network"]
    : ["kubeProxyMode: none", "a service proxy"];
  throw new KindredError(
    "INVALID_CONFIG",
    `with ${setting}, the cluster is not usable until you install ${missing}`,
    {
      remedy: "Leave out --ready, or run `kindred start cluster --ready` once you have installed it.",
    },
  );
}
