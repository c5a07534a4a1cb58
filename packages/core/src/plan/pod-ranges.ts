import { hasCode, KindredError } from "../base/errors.ts";
import type { Emit } from "../base/events.ts";
import { cidrOf, parseCidr, type Range } from "../base/ip.ts";
import { getPath } from "../base/records.ts";
import type { Config } from "../contract/config.ts";
import { readFlags } from "./kubeadm/merge.ts";
import { renderConfig } from "./kubeadm/render.ts";

const DEFAULT_NODE_PREFIX = { 4: 24, 6: 64 } as const;
/** The image's version is not known yet, and a patch may be for one version of kubeadm's API. */
const ONE_VERSION_OF_EACH_API = ["v1.35.0", "v1.36.0"];

/** A subnet, and the size of the piece that each node gets of it. */
interface Division {
  readonly subnet: Range;
  readonly nodePrefix: number;
}

/**
 * Throws `INVALID_CONFIG` if the pod subnet has no range for each of so many nodes. Another CNI than the
 * default may hand out addresses in its own way, so with one this only warns.
 */
export function checkPodRanges(config: Config, nodeCount: number, emit: Emit): void {
  const { cluster } = config;
  const shortages = divisionsByVersion(config).map((divisions) =>
    divisions.find((division) => capacityOf(division) < nodeCount),
  );
  const shortage = shortages.every(Boolean) ? shortages[0] : undefined;
  if (!shortage) return;

  const { subnet, nodePrefix } = shortage;
  const message =
    `networking.podSubnet ${cidrOf(subnet)} is too small for ${nodeCount} node${nodeCount === 1 ? "" : "s"}: ` +
    `each takes a /${nodePrefix} of it, and it holds ${capacityOf(shortage) || "none"}`;
  const flag = `node-cidr-mask-size${cluster.networking.ipFamily === "dual" ? `-ipv${subnet.family}` : ""}`;
  const remedy =
    `Create the cluster with a podSubnet of /${nodePrefix - Math.ceil(Math.log2(nodeCount))} or larger, ` +
    `or give each node less by patching the controller manager's ${flag}.`;
  if (!cluster.networking.disableDefaultCNI) throw new KindredError("INVALID_CONFIG", message, { remedy });
  emit({ type: "warning", message, remedy });
}

function capacityOf({ subnet, nodePrefix }: Division): number {
  return Math.floor(2 ** (nodePrefix - subnet.prefix));
}

function divisionsByVersion({ cluster, extensions }: Config): Division[][] {
  const node = cluster.nodes.find(({ role }) => role === "control-plane");
  const patches = [cluster, node].flatMap((owner) =>
    owner ? [...owner.kubeadmConfigPatches, ...owner.kubeadmConfigPatchesJSON6902] : [],
  );
  if (!node || patches.length === 0) return [divisionsOf(cluster)];
  const firstNodeOnly = { cluster: { ...cluster, nodes: [node] }, extensions: { ...extensions, addons: {} } };
  return ONE_VERSION_OF_EACH_API.flatMap((kubernetesVersion) => {
    try {
      const { nodes } = renderConfig(firstNodeOnly, { kubernetesVersion, addons: [], emit: () => undefined });
      return [
        divisionsOf(nodes[0]?.kubeadm.find((each) => getPath(each, ["kind"]) === "ClusterConfiguration")),
      ];
    } catch (error) {
      // A JSON patch may fit only the other version. If it fits neither, the create says so.
      if (hasCode(error, "INVALID_CONFIG")) return [];
      throw error;
    }
  });
}

/** As the controller manager reads its flags. */
function divisionsOf(configuration: unknown): Division[] {
  const flags = readFlags(getPath(configuration, ["controllerManager", "extraArgs"]));
  const flag = (name: string): unknown => flags.get(name)?.at(-1);
  const cidrs = flag("cluster-cidr") ?? getPath(configuration, ["networking", "podSubnet"]);
  if (typeof cidrs !== "string" || flag("allocate-node-cidrs") === "false") return [];
  return cidrs
    .split(",")
    .flatMap((cidr) => parseCidr(cidr.trim()) ?? [])
    .map((subnet) => {
      const given = flag(`node-cidr-mask-size-ipv${subnet.family}`) ?? flag("node-cidr-mask-size");
      return { subnet, nodePrefix: Number(given) || DEFAULT_NODE_PREFIX[subnet.family] };
    });
}
