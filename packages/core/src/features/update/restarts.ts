// What restarts between two records, as the planned containers and the planned files of the nodes tell. Pure.
import { isDeepStrictEqual } from "node:util";
import { hasCode } from "../../base/errors.ts";
import { getPath } from "../../base/records.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { planNodeChange } from "../../kernel/reconfigure/plan.ts";
import { withAddonPorts } from "../../plan/addons.ts";
import { planBalancerContainer } from "../../plan/containers.ts";
import { renderConfig } from "../../plan/kubeadm/render.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";
import { withAddonVolumes } from "../../plan/mounts.ts";
import { withSearchDomains } from "./environment.ts";
import type { PresentNode, Shape } from "./target.ts";
import type { Restart } from "./types.ts";

/** A record whose config is as a user gives it, and the nodes that stay. */
export interface Draft extends ClusterRecord {
  readonly nodes: readonly PresentNode[];
}

interface State {
  readonly record: ClusterRecord;
  readonly nodes: readonly PresentNode[];
}

interface Surroundings {
  readonly addons: readonly Addon[];
  readonly engine: EngineInfo;
  readonly versions: ReadonlyMap<string, KubernetesVersion>;
  readonly shape: Shape;
}

/** Both states have the same nodes, in the same order. Throws `INVALID_CONFIG` if a patch does not apply. */
export function effectsOf(
  from: State,
  to: State,
  { addons, engine, versions, shape }: Surroundings,
): { restarts: Restart[]; fixed: string[] } {
  const restarts: Restart[] = [];
  const fixed = new Set<string>();
  for (const [index, { name, role, own }] of from.nodes.entries()) {
    const change = planNodeChange({
      name,
      role,
      from: { record: from.record, own },
      to: { record: to.record, own: to.nodes[index]?.own ?? {} },
      addons,
      engine,
      version: versions.get(name) as KubernetesVersion,
    });
    restarts.push(
      ...(change.remakes ? ["container"] : change.restarts).map((what) => ({ what, node: name })),
    );
    for (const field of change.fixed) fixed.add(field);
  }

  const [balancerBefore, balancer] = [
    planBalancerContainer(from.record.config),
    planBalancerContainer(to.record.config),
  ];
  if (shape.hasBalancer && !isDeepStrictEqual(balancerBefore, balancer))
    restarts.push({ what: "container", node: balancer.name });
  const version = versions.get(from.nodes[0]?.name ?? "");
  if (!isDeepStrictEqual(proxySettings(from.record, version), proxySettings(to.record, version)))
    restarts.push({ what: "kube-proxy" });
  return { restarts, fixed: [...fixed] };
}

/** `undefined` if the second draft is not a valid config by itself. */
export function restartsOfDraft(from: Draft, to: Draft, surroundings: Surroundings): Restart[] | undefined {
  const { addons, engine } = surroundings;
  const stateOf = ({ nodes, config, env, ...rest }: Draft): State => {
    const record = {
      ...rest,
      config: withAddonPorts(addons, config, engine),
      env: withSearchDomains(env, config.cluster),
    };
    return { record: withAddonVolumes(record, addons, "draft"), nodes };
  };
  try {
    return effectsOf(stateOf(from), stateOf(to), surroundings).restarts;
  } catch (error) {
    if (hasCode(error, "INVALID_CONFIG")) return undefined;
    throw error;
  }
}

function proxySettings({ config }: ClusterRecord, version: KubernetesVersion | undefined): unknown {
  if (config.extensions.apiOnly) return undefined;
  const nodes = config.cluster.nodes.filter(({ role }) => role === "control-plane").slice(0, 1);
  const options = { kubernetesVersion: version?.text, addons: [], emit: () => undefined };
  const [first] = renderConfig({ ...config, cluster: { ...config.cluster, nodes } }, options).nodes;
  return first?.kubeadm.find((document) => getPath(document, ["kind"]) === "KubeProxyConfiguration");
}
