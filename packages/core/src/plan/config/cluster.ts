import { DNS_NAME } from "../../base/ip.ts";
import { quote } from "../../base/wording.ts";
import type { ClusterConfig, NodeConfig } from "../../contract/config.ts";
import { containerName, DEFAULT_CLUSTER_NAME, nameNodes, needsBalancer } from "../../contract/names.ts";
import type { ConfigOptions } from "../../contract/operations.ts";
import { variableAdvice } from "./fields.ts";
import { resolveNetworking } from "./networking.ts";
import { resolveKubeadmPatches, resolveNodes } from "./nodes.ts";
import { Place } from "./problems.ts";
import { clusterDocument } from "./schema.ts";

const LONGEST_HOST_NAME = 63;

/** Checks a Cluster document and fills in its defaults. The result is void if it reports an error. */
export function resolveCluster(
  place: Place,
  options: ConfigOptions & { readonly defaultName?: string },
): ClusterConfig {
  const fields = clusterDocument.read(place) ?? { place };
  const networking = resolveNetworking(fields.networking ?? { place: place.at("networking") });
  const nodes = resolveNodes(fields, networking, options);

  const override = options.name === "" ? undefined : options.name;
  const name = override ?? fields.name ?? options.defaultName ?? DEFAULT_CLUSTER_NAME;
  const fault = nameFault(name, nodes);
  if (fault !== undefined)
    (override === undefined ? place : new Place(place.problems, undefined)).at("name").error(fault);

  return {
    name,
    nodes,
    networking,
    featureGates: fields.featureGates ?? {},
    runtimeConfig: fields.runtimeConfig ?? {},
    ...resolveKubeadmPatches(fields),
    containerdConfigPatches: fields.containerdConfigPatches ?? [],
    containerdConfigPatchesJSON6902: fields.containerdConfigPatchesJSON6902 ?? [],
  };
}

function nameFault(name: string, nodes: readonly NodeConfig[]): string | undefined {
  const suffixes = nameNodes("", nodes).map((node) => node.name);
  if (needsBalancer(nodes)) suffixes.push(containerName("", "external-load-balancer"));
  const suffix = suffixes.reduce((longest, next) => (next.length > longest.length ? next : longest));
  const longest = LONGEST_HOST_NAME - suffix.length;
  if (name.length > longest) {
    return (
      `${quote(name)} has ${name.length} characters, but the longest allowed is ${longest}, ` +
      `so that with "${suffix}" it fits a host name of ${LONGEST_HOST_NAME}`
    );
  }
  if (DNS_NAME.test(name + suffix)) return undefined;
  const meant = /^[ -~]+$/.test(name)
    ? name
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join("-")
    : undefined;
  const advice =
    variableAdvice(name) ?? (meant === undefined ? "choose another" : `did you mean "${meant}"?`);
  return `${quote(name)} is not a valid cluster name, which is a host name of lower-case letters, digits, "-" and "."; ${advice}`;
}
