import { KindredError } from "../../../base/errors.ts";
import { StepResult } from "../../../base/steps/result.ts";
import type { NodeFile } from "../../../contract/cluster.ts";
import type { Config } from "../../../contract/config.ts";
import { networkName } from "../../../contract/names.ts";
import type { CreateOptions } from "../../../contract/operations.ts";
import type { EngineInfo } from "../../../contract/provider/index.ts";
import { type Call, type LiveCluster, newLiveCluster } from "../../run/call.ts";
import { checkNewCluster } from "../new-cluster.ts";
import type { Provisioning } from "../../provision/node.ts";
import { type Members, membersOf } from "../../cluster/members.ts";
import type { ManifestSources } from "../../manifests/convert.ts";
import type { ExecMultiplexer } from "../../node/exec-multiplexer.ts";
import type { NodeHandle } from "../../node/handle.ts";
import type { PreparedNode, StartedNode } from "../../node/prepared.ts";
import { activeAddons } from "../../../plan/addons.ts";
import { isArchivePath } from "../../../plan/image-sources.ts";
import { rehearsePatches } from "../../../plan/kubeadm/render.ts";
import { checkPodRanges } from "../../../plan/pod-ranges.ts";

/** One create in progress: its input, and the results of its steps. */
export interface Creation extends Call, LiveCluster {
  readonly options: CreateOptions;
  readonly config: Config;
  readonly engine: EngineInfo;
  readonly addonFiles: readonly NodeFile[];
  readonly manifests: ManifestSources;
  readonly certificates: readonly string[] | undefined;
  /** How many nodes of other clusters run on the engine. */
  readonly otherNodes: number;
  /** Carries the commands that run in the first control plane, unless the create is plain. */
  readonly multiplexer: ExecMultiplexer | undefined;
  readonly setup: StepResult<Provisioning & { readonly networkIsNew: boolean }>;
  readonly started: StepResult<StartedNode>;
  readonly first: StepResult<PreparedNode>;
  readonly others: PreparedNode[];
  readonly balancer: StepResult<NodeHandle>;
  /** It stays unset if the first node finds none. */
  readonly hostAddress: StepResult<string>;
}

/** Refuses all that can be refused before any container exists. */
export async function beginCreation(
  call: Call,
  input: Pick<Creation, "config" | "engine" | "options" | "multiplexer">,
): Promise<Creation> {
  const { scope, provider, signal, emit } = call;
  const { config, engine } = input;
  rehearsePatches(config, { addons: scope.addons, engine });
  checkPodRanges(config, config.cluster.nodes.length, emit);
  const otherNodes = await checkNewCluster(call, config, { engine });
  const { manifests: sources, caCertificates, images = [] } = config.extensions;
  const certificates =
    caCertificates &&
    (await (await import("../../../kernel/node/trust.ts")).readCertificates(caCertificates));
  for (const path of images.filter(isArchivePath))
    await (await import("../../images/send-archive.ts")).requireReadable(path);
  const manifests = sources
    ? await (
        await import("../../../features/manifests/read.ts")
      ).readManifests(sources, { env: scope.env, signal })
    : [];

  const addonFiles: NodeFile[] = [];
  const context = {
    config: config.cluster,
    provider,
    engine,
    env: scope.env,
    network: networkName(config),
    signal,
    emit,
  };
  for (const { addon, settings } of activeAddons(scope.addons, config)) {
    addonFiles.push(...((await addon.prepare?.({ ...context, settings })) ?? []));
  }
  return {
    ...call,
    ...input,
    ...newLiveCluster(),
    addonFiles,
    manifests,
    certificates,
    otherNodes,
    setup: new StepResult(),
    started: new StepResult(),
    first: new StepResult(),
    others: [],
    balancer: new StepResult(),
    hostAddress: new StepResult(),
  };
}

export function checkCanBecomeReady({ cluster: { networking }, extensions }: Config): void {
  // The manifests may install what is missing.
  if (extensions.manifests) return;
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

export function nodesOf({ first, others }: Creation): NodeHandle[] {
  return [first.value, ...others].map(({ handle }) => handle);
}

/** The members that exist once the first control plane and any balancer do. */
export function membersSoFar(creation: Creation): Members {
  const { balancer, cluster } = creation;
  return membersOf(cluster.name, [...nodesOf(creation), ...(balancer.isSet ? [balancer.value] : [])]);
}
