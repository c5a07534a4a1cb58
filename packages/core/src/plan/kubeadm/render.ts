import { hasCode, KindredError } from "../../base/errors.ts";
import { type Emit, withoutRepeatedWarnings } from "../../base/events.ts";
import { quote } from "../../base/wording.ts";
import type { Addon } from "../../contract/addon.ts";
import type { Config } from "../../contract/config.ts";
import { endpointHost, type NamedNode, nameNodes } from "../../contract/names.ts";
import type { RenderedConfig } from "../../contract/operations.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { nodeSettings } from "../addons.ts";
import { planKubeadm } from "./plan.ts";
import { parseKubernetesVersion, versionTag } from "./version.ts";

const PLACEHOLDER_TOKEN = "abcdef.0123456789abcdef";

export interface RenderOptions {
  /** Defaults to the tag of each node's image. */
  readonly kubernetesVersion?: string | undefined;
  readonly addons: readonly Addon[];
  readonly emit: Emit;
  /** Defaults to a rootful one on cgroup v2. */
  readonly engine?: Pick<EngineInfo, "rootless" | "cgroupVersion">;
}

/** Each node's kubeadm documents, as for docker, with made-up addresses and token. */
export function renderConfig(config: Config, options: RenderOptions): RenderedConfig {
  const { cluster } = config;
  const { kubeletArgs } = nodeSettings(options.addons, config);
  const emit = withoutRepeatedWarnings(options.emit);
  const nodes = nameNodes(cluster.name, cluster.nodes).map((node, index) => {
    const { documents, warnings } = planKubeadm({
      cluster,
      node,
      version: parseKubernetesVersion(options.kubernetesVersion ?? imageVersion(node)),
      providerName: "docker",
      endpointHost: endpointHost(cluster.name, cluster.nodes),
      // Both ranges are reserved for documentation.
      addresses: { ipv4: `192.0.2.${index + 2}`, ipv6: `2001:db8::${(index + 2).toString(16)}` },
      token: PLACEHOLDER_TOKEN,
      rootless: options.engine?.rootless ?? false,
      cgroupVersion: options.engine?.cgroupVersion ?? 2,
      kubeletArgs,
      plain: config.extensions.plain,
      apiOnly: config.extensions.apiOnly,
    });
    for (const message of warnings) emit({ type: "warning", message });
    return { name: node.name, kubeadm: documents };
  });
  return { nodes };
}

/** Refuses a JSON patch that does not fit, where the images' tags tell which documents it will meet. */
export function rehearsePatches(config: Config, options: Pick<RenderOptions, "addons" | "engine">): void {
  const { cluster } = config;
  if ([cluster, ...cluster.nodes].every((owner) => owner.kubeadmConfigPatchesJSON6902.length === 0)) return;
  try {
    renderConfig(config, { ...options, emit: () => undefined });
  } catch (error) {
    // A tag need not be a Kubernetes version. The node will tell its own.
    if (!hasCode(error, "INVALID_VERSION", "UNSUPPORTED_VERSION")) throw error;
  }
}

function imageVersion({ name, image }: NamedNode): string {
  const tag = versionTag(image);
  if (tag !== undefined) return tag;
  const message = `The image of ${name}, ${quote(image)}, has no version in its tag`;
  const remedy = "Say which Kubernetes it holds with --kubernetes-version.";
  throw new KindredError("INVALID_VERSION", message, { remedy });
}
