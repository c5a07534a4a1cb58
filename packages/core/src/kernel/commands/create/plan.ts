import { KindredError } from "../../../base/errors.ts";
import type { ClusterRecord, NodeFile } from "../../../contract/cluster.ts";
import type { Config } from "../../../contract/config.ts";
import { type NamedNode, nameNodes } from "../../../contract/names.ts";
import type { CreateOptions } from "../../../contract/operations.ts";
import type { EngineInfo } from "../../../contract/provider/index.ts";
import { activeAddons } from "../../../plan/addons.ts";
import { isArchivePath } from "../../../plan/image-sources.ts";
import { rehearsePatches } from "../../../plan/kubeadm/render.ts";
import { withAddonVolumes } from "../../../plan/mounts.ts";
import { checkPodRanges } from "../../../plan/pod-ranges.ts";
import { prepareAddons, withoutContent } from "../../context/addons.ts";
import type { CreateContribution, Run } from "../../context/context.ts";
import { checkNewCluster } from "../new-cluster.ts";
import { orderAddonSteps, type PlannedStep } from "./addon-steps.ts";

/** All that is known of a create before any container exists. */
export interface CreatePlan {
  readonly options: CreateOptions;
  readonly config: Config;
  readonly engine: EngineInfo;
  /** The control plane that runs `kubeadm init`. */
  readonly firstNode: NamedNode;
  readonly otherNodes: readonly NamedNode[];
  /** How many nodes will run on the engine, with those of other clusters. */
  readonly nodesOnEngine: number;
  /** Its `env` is empty, since that depends on the network. */
  readonly record: ClusterRecord;
  readonly contributions: readonly CreateContribution[];
  readonly addonFiles: readonly NodeFile[];
  readonly addonSteps: readonly PlannedStep[];
}

/** Refuses all that can be refused before any container exists. */
export async function planCreate(
  run: Run,
  request: Pick<CreatePlan, "config" | "engine" | "options">,
): Promise<CreatePlan> {
  const { scope, emit } = run;
  const { config, engine, options } = request;
  const { cluster, extensions } = config;
  rehearsePatches(config, { addons: scope.addons, engine });
  checkPodRanges(config, cluster.nodes.length, emit);
  const nodesOnEngine = cluster.nodes.length + (await checkNewCluster(run, config, { engine }));
  for (const path of extensions.images?.filter(isArchivePath) ?? [])
    await (await import("../../images/send-archive.ts")).requireReadable(path);
  const contributions = await run.hooks((hooks) => hooks.prepareCreate?.(run, config));

  const addons = activeAddons(scope.addons, config);
  const addonFiles = await prepareAddons(run, addons, { config, engine });
  const addonSteps = options.stopBeforeKubernetes ? [] : orderAddonSteps(addons);

  const gathered = contributions.reduce<ClusterRecord>((all, feature) => ({ ...all, ...feature.record }), {
    config,
    env: {},
    addonFiles: addonFiles.map(withoutContent),
  });
  const mounts = contributions.flatMap(({ record }) => record?.mounts ?? []);
  const record = withAddonVolumes({ ...gathered, mounts }, scope.addons, run.callId);
  const nodes = nameNodes(cluster.name, cluster.nodes);
  const firstNode = nodes.find(({ role }) => role === "control-plane") as NamedNode;
  const otherNodes = nodes.filter((node) => node !== firstNode);
  return { ...request, firstNode, otherNodes, nodesOnEngine, record, contributions, addonFiles, addonSteps };
}

export function checkCanBecomeReady({ cluster: { networking }, extensions }: Config): void {
  // The manifests may install what is missing, and an API-only cluster needs neither.
  if (extensions.manifests || extensions.apiOnly) return;
  if (!networking.disableDefaultCNI && networking.kubeProxyMode !== "none") return;
  const [setting, missing] = networking.disableDefaultCNI
    ? ["disableDefaultCNI", "a pod network"]
    : ["kubeProxyMode: none", "a service proxy"];
  throw new KindredError(
    "INVALID_CONFIG",
    `with ${setting}, the cluster is not usable until you install ${missing}`,
    {
      remedy:
        "List it under `manifests`, or leave out --ready and run `kindred start cluster --ready` once you have installed it.",
    },
  );
}
