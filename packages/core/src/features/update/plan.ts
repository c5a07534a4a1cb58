// Compares a cluster with the record that it is to have, and says of each difference what it restarts. Pure.
import { isDeepStrictEqual } from "node:util";
import { inNumericOrder } from "../../base/order.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { ClusterConfig, Config, NodeConfig } from "../../contract/config.ts";
import { type NamedNode, nameNodes } from "../../contract/names.ts";
import type { EngineInfo, Limits } from "../../contract/provider/index.ts";
import { describePort } from "../../kernel/host/port-forwarding.ts";
import { withoutAddonPorts } from "../../plan/addons.ts";
import { formatMemory } from "../../plan/config/quantities.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";
import { configOfNode, limitsOf } from "../../plan/nodes.ts";
import type { AddonChange } from "./addon-changes.ts";
import { proxiesOf } from "./environment.ts";
import {
  CLUSTER_RULES,
  EXTENSION_RULES,
  NETWORKING_RULES,
  NODE_RULES,
  type Rules,
  rulesOf,
} from "./fields.ts";
import type { Refusal } from "./refusals.ts";
import { type Draft, effectsOf, restartsOfDraft } from "./restarts.ts";
import { summarize } from "./summaries.ts";
import { type PresentNode, type Shape, type Target, withoutName } from "./target.ts";
import type { PlannedChange } from "./types.ts";

export interface PlanInput {
  readonly from: ClusterRecord;
  /** What killed updates were bringing the cluster to, latest first. */
  readonly attempted: readonly ClusterRecord[];
  readonly to: ClusterRecord;
  readonly target: Target;
  readonly shape: Shape;
  readonly addons: readonly Addon[];
  readonly addonChanges: readonly AddonChange[];
  /** Those of the config's `images` that the nodes lack, or have in an older build. */
  readonly missingImages: readonly string[];
  readonly engine: EngineInfo;
  /** By the node's name. */
  readonly versions: ReadonlyMap<string, KubernetesVersion>;
}

export interface Plan {
  readonly changes: readonly PlannedChange[];
  /** The fields of kubeadm's that the patches would change, and that cannot change. */
  readonly refusals: readonly Refusal[];
  readonly added: readonly NamedNode[];
  /** In the order in which they go. */
  readonly removed: readonly PresentNode[];
  /** Older checkpoints no longer fit afterwards. */
  readonly changesObjects: boolean;
}

/** One difference. `apply` makes that alone in a draft, to see what it restarts. */
interface Difference extends Omit<PlannedChange, "restarts"> {
  readonly apply?: (draft: Draft) => Draft;
  readonly changesObjects?: boolean;
}

export function planUpdate(input: PlanInput): Plan {
  const { from, attempted, to, target, shape, addons, engine } = input;
  const isPresent = (name: string): boolean => shape.nodes.some((node) => node.name === name);
  const listed = nameNodes(to.config.cluster.name, target.config.cluster.nodes);
  const added = listed.filter(({ name }) => target.names.includes(name) && !isPresent(name));
  const staying = shape.nodes.filter(({ name }) => target.names.includes(name));
  const removed = shape.nodes
    .filter((node) => !staying.includes(node))
    .sort((a, b) => inNumericOrder(b.name, a.name));

  // The present config, with its nodes listed as the target lists them.
  const given = withoutAddonPorts(addons, from.config, engine);
  const nodes = listed.map(({ name, role }) => withoutName(configOfNode(given.cluster, { name, role })));
  const present: Draft = { ...from, config: withCluster(given, { nodes }), nodes: staying };

  const differences: Difference[] = [
    ...clusterDifferences(present.config, target.config),
    ...staying.flatMap((node) => nodeDifferences(node, present.config, target.config)),
    ...recordDifferences(input),
    ...input.addonChanges.map((change) => addonDifference(change, to)),
    ...target.closedPorts
      .filter(({ node }) => target.names.includes(node))
      .map((port) => ({ field: "ports", node: port.node, summary: `close ${describePort(port)}` })),
    ...added.map(({ name }) => ({ field: "nodes", summary: `add ${name}` })),
    ...removed.map(({ name }) => ({ field: "nodes", summary: `remove ${name}` })),
  ];
  const withoutOwn = staying.map((node) => ({ ...node, own: {} }));
  const between = (before: ClusterRecord): ReturnType<typeof effectsOf> =>
    effectsOf({ record: before, nodes: staying }, { record: to, nodes: withoutOwn }, input);
  const whole = differences.length > 0 ? between(from) : { restarts: [], fixed: [] };
  const changes = differences.map(({ field, node, summary, apply }): PlannedChange => {
    // A patch may fit only together with another change.
    const restarts = apply ? (restartsOfDraft(present, apply(present), input) ?? whole.restarts) : [];
    return { field, ...(node !== undefined && { node }), summary, restarts };
  });
  if (attempted[0])
    changes.push({
      field: "update",
      summary: "settle an interrupted one",
      restarts: between(attempted[0]).restarts,
    });

  return {
    changes,
    refusals: whole.fixed.map((field) => ({
      field,
      reason: "kubeadm sets it once, as it makes the cluster",
    })),
    added,
    removed,
    changesObjects: differences.some(({ changesObjects }) => changesObjects),
  };
}

function clusterDifferences(from: Config, to: Config): Difference[] {
  return [
    ...byRules(CLUSTER_RULES, [from.cluster, to.cluster], withCluster),
    ...byRules(NETWORKING_RULES, [from.cluster.networking, to.cluster.networking], (config, change) =>
      withCluster(config, { networking: { ...config.cluster.networking, ...change } }),
    ).map((difference) => ({ ...difference, field: `networking.${difference.field}` })),
    ...byRules(EXTENSION_RULES, [from.extensions, to.extensions], (config, change) => ({
      ...config,
      extensions: { ...config.extensions, ...change },
    })),
  ];
}

function nodeDifferences({ name, role, own }: PresentNode, from: Config, to: Config): Difference[] {
  const [before, after] = [
    configOfNode(from.cluster, { name, role, ...own }),
    configOfNode(to.cluster, { name, role }),
  ];
  const differences = byRules<NodeConfig>(NODE_RULES, [before, after], (config, change) => {
    const nodes = nameNodes(config.cluster.name, config.cluster.nodes).map((node) =>
      withoutName(node.name === name ? { ...node, ...change } : node),
    );
    return withCluster(config, { nodes });
  });
  const limits = limitsOf(to, after);
  if (!isDeepStrictEqual(limitsOf(from, before), limits)) {
    differences.push({
      field: "resources",
      summary: describeLimits(limits),
      apply: ({ config, nodes, ...draft }) => ({
        ...draft,
        config: { ...config, extensions: { ...config.extensions, resources: {} } },
        nodes: nodes.map((node) => ({
          ...node,
          own: {
            ...node.own,
            limits:
              node.name === name
                ? limits
                : limitsOf(config, configOfNode(config.cluster, { ...node, ...node.own })),
          },
        })),
      }),
    });
  }
  return differences.map((difference) => ({ ...difference, node: name }));
}

function byRules<Fields>(
  rules: Rules<Fields>,
  [from, to]: [Fields, Fields],
  change: (config: Config, fields: Partial<Fields>) => Config,
): Difference[] {
  return rulesOf(rules).flatMap(([field, rule]): Difference[] => {
    if ("fixed" in rule || isDeepStrictEqual(from[field], to[field])) return [];
    const fields = { [field]: to[field] } as Partial<Fields>;
    return [
      {
        field,
        summary: summarize(field, from[field], to[field]),
        apply: (draft) => ({ ...draft, config: change(draft.config, fields) }),
        changesObjects: rule.reaches === "objects",
      },
    ];
  });
}

/** What the record holds beside the config, and the lists of the config that only it or the nodes' stores follow. */
function recordDifferences({ from, to, missingImages, shape }: PlanInput): Difference[] {
  const [before, after] = [from.config.extensions, to.config.extensions];
  const differ = (...pairs: [unknown, unknown][]): boolean =>
    pairs.some(([a, b]) => !isDeepStrictEqual(a, b));
  const differences: Difference[] = [];
  if (differ([proxiesOf(from.env), proxiesOf(to.env)])) {
    const summary = summarize("proxy", proxiesOf(from.env), proxiesOf(to.env));
    differences.push({ field: "proxy", summary, apply: (draft) => ({ ...draft, env: to.env }) });
  } else if (
    differ([from.env, to.env]) &&
    !differ([from.config.cluster.networking.dnsSearch, to.config.cluster.networking.dnsSearch])
  ) {
    const summary = summarize("nodeEnv", from.env, to.env);
    differences.push({ field: "nodeEnv", summary, apply: (draft) => ({ ...draft, env: to.env }) });
  }
  if (differ([from.certificates, to.certificates], [before.caCertificates, after.caCertificates])) {
    const { certificates } = to;
    const summary = `trust ${certificates?.length ?? "none"} in place of ${from.certificates?.length ?? "none"}`;
    differences.push({ field: "caCertificates", summary, apply: (draft) => ({ ...draft, certificates }) });
  }
  if (missingImages.length > 0 || differ([before.images, after.images])) {
    const dropped = (before.images ?? []).filter((image) => !after.images?.includes(image));
    const parts = [
      ...missingImages.map((image) => `load ${image}`),
      ...dropped.map((image) => `leave ${image} in the nodes`),
    ];
    differences.push({ field: "images", summary: parts.join(", ") || "reorder them" });
  }
  // Limits for a role or a name that no node has yet.
  const forLater = ({ resources = {} }: Config["extensions"]): unknown =>
    Object.fromEntries(
      Object.entries(resources).filter(([key]) => key === "worker" || key === "control-plane"),
    );
  const hasOtherLimits = shape.nodes.some(({ name, role, own }) =>
    differ([
      limitsOf(from.config, configOfNode(from.config.cluster, { name, role, ...own })),
      limitsOf(to.config, configOfNode(to.config.cluster, { name, role })),
    ]),
  );
  if (!hasOtherLimits && differ([forLater(before), forLater(after)]))
    differences.push({ field: "resources", summary: "change those of nodes to come" });
  return differences;
}

function addonDifference({ addon: { key }, present, isOn }: AddonChange, to: ClusterRecord): Difference {
  const settings = to.config.extensions.addons[key];
  const isSame = isDeepStrictEqual(present?.settings, settings);
  const other = isSame ? "put its changed files on the nodes" : summarize(key, present?.settings, settings);
  return {
    field: key,
    summary: !isOn ? "turn off" : present ? other : "turn on",
    changesObjects: true,
    apply({ config, addonFiles, ...draft }) {
      const others = Object.entries(config.extensions.addons).filter(([each]) => each !== key);
      const addons = Object.fromEntries(isOn ? [...others, [key, settings]] : others);
      return {
        ...draft,
        config: { ...config, extensions: { ...config.extensions, addons } },
        addonFiles: [
          ...addonFiles.filter(({ addon }) => addon !== key),
          ...to.addonFiles.filter(({ addon }) => addon === key),
        ],
      };
    },
  };
}

function describeLimits({ cpus, memoryBytes }: Limits = {}): string {
  const limits = [cpus && `${cpus} CPUs`, memoryBytes && `${formatMemory(memoryBytes)} of memory`].filter(
    Boolean,
  );
  return limits.length > 0 ? `limit to ${limits.join(" and ")}` : "lift the limits";
}

function withCluster(config: Config, fields: Partial<ClusterConfig>): Config {
  return { ...config, cluster: { ...config.cluster, ...fields } };
}
