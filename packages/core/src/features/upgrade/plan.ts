// Finds what an upgrade must do to each node, and refuses what cannot work. It changes nothing in the cluster.
import { ignoring, KindredError } from "../../base/errors.ts";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { OpenCluster } from "../../kernel/commands/change.ts";
import type { Run } from "../../kernel/context/context.ts";
import { withHelperContainer } from "../../kernel/images/helper-container.ts";
import { ensureImage } from "../../kernel/images/pull.ts";
import { type NodeHandle, notANodeImage } from "../../kernel/node/handle.ts";
import { checkChanges, encodeFiles } from "../../kernel/reconfigure/cluster.ts";
import { configOf, documentsOf } from "../../kernel/reconfigure/documents.ts";
import { type PlannedNode, planRunningNode } from "../../kernel/reconfigure/node.ts";
import { planNodeChange } from "../../kernel/reconfigure/plan.ts";
import { type KubernetesVersion, parseKubernetesVersion, versionTag } from "../../plan/kubeadm/version.ts";
import { ownSettings } from "../../plan/nodes.ts";
import type { UpgradeOptions } from "./types.ts";
import { checkVersions } from "./versions.ts";

export interface UpgradePlan {
  readonly version: KubernetesVersion;
  readonly to: ClusterRecord;
  /** Control planes first. */
  readonly nodes: readonly UpgradedNode[];
  /** Every node will have the new image, and so the images that the cluster's own pods need. */
  readonly isWhole: boolean;
}

export interface UpgradedNode extends PlannedNode {
  readonly getsImage: boolean;
}

export async function planUpgrade(
  run: Run,
  { members, record }: OpenCluster,
  { image, kubernetesVersion, controlPlaneOnly }: UpgradeOptions & { readonly image: string },
): Promise<UpgradePlan> {
  const isChosen = ({ role }: { readonly role: string }): boolean =>
    !controlPlaneOnly || role === "control-plane";
  const to = withImage(record, image, isChosen);
  const addonFiles = encodeFiles(
    await run.map(record.addonFiles, async ({ path }, run) => ({
      path,
      content: await members.controlPlane.readFile(path, run),
    })),
  );
  const asTheyAre = await run.map(
    members.nodes,
    (node, run) =>
      planRunningNode(run, node, { target: { record, own: ownSettings(node.container.labels), addonFiles } }),
    { limit: NODES_AT_ONCE },
  );

  const check = (version: KubernetesVersion): void =>
    checkVersions(
      asTheyAre.map(({ facts }) => facts),
      { cluster: run.cluster.name, to: version, controlPlaneOnly },
    );
  // A published image's tag is its version, so a refusal need not wait for the pull.
  if (kubernetesVersion) check(parseKubernetesVersion(versionTag(image) ?? kubernetesVersion));
  await ensureImage(run, image);
  const version = await readVersion(run, image);
  check(version);

  const nodes = asTheyAre.map((planned) => {
    const present = configOf(planned.facts, planned.from).image;
    return planNode(planned, {
      to,
      version,
      image: isChosen(planned.node) ? image : present,
      newImage: image,
    });
  });
  checkChanges(run, nodes, members);
  const isWhole = nodes.every(({ target }) => target.own.image === image);
  return { version, to, nodes, isWhole };
}

function withImage(
  record: ClusterRecord,
  image: string,
  isChosen: (node: { readonly role: NodeRole }) => boolean,
): ClusterRecord {
  const { config, generation = 0 } = record;
  const nodes = config.cluster.nodes.map((node) => (isChosen(node) ? { ...node, image } : node));
  return {
    ...record,
    generation: generation + 1,
    config: { ...config, cluster: { ...config.cluster, nodes } },
  };
}

function planNode(
  planned: PlannedNode,
  {
    to,
    version,
    image,
    newImage,
  }: { to: ClusterRecord; version: KubernetesVersion; image: string; newImage: string },
): UpgradedNode {
  const { node, facts, from } = planned;
  const target = { ...planned.target, record: to, own: { ...from.own, image } };
  const getsImage = configOf(facts, from).image !== image;
  if (!getsImage && image === newImage && facts.version.text !== version.text)
    throw renamed(node, planned, image);
  if (getsImage) checkPatchesApply(planned, { ...planned, target, facts: { ...facts, version } });

  const change = planNodeChange({ ...facts, from, to: target, newVersion: getsImage ? version : undefined });
  // A worker that the config does not name takes its image from the config's other nodes, unless a label names one.
  const needsLabel = configOf(facts, { record: to, own: from.own }).image !== image;
  // etcd follows last, since it cannot be put back.
  const rewrites = change.rewrites.filter((part) => part !== "etcd");
  return {
    ...planned,
    target,
    getsImage,
    change: { ...change, rewrites, remakes: change.remakes || needsLabel },
  };
}

/** kubeadm's API version changes with Kubernetes', and a patch that names the former would be passed over. */
function checkPatchesApply(before: PlannedNode, after: PlannedNode): void {
  const unmatched = (warnings: readonly string[]): string[] =>
    warnings.filter((each) => each.includes("matches nothing"));
  const old = unmatched(documentsOf(before.facts, before.from).warnings);
  const now = unmatched(documentsOf(after.facts, after.target).warnings);
  if (now.length <= old.length) return;
  throw new KindredError(
    "UPGRADE_REFUSED",
    `the cluster would lose settings:\n${now.map((each) => `  ${each}`).join("\n")}`,
    {
      remedy: "Correct the config, apply it with `kindred update cluster --config FILE`, and upgrade again.",
    },
  );
}

function renamed({ name }: NodeHandle, { facts }: PlannedNode, image: string): KindredError {
  const message = `node "${name}" was made from ${image} when that held Kubernetes ${facts.version.text}, so it could not be put back`;
  return new KindredError("UPGRADE_REFUSED", message, {
    remedy: `Give the new image another name, and the name ${image} to the former one again.`,
  });
}

async function readVersion(run: Run, image: string): Promise<KubernetesVersion> {
  const text = await withHelperContainer(run, { image }, (helper) =>
    helper.readFile("/kind/version", run).catch(ignoring("NOT_FOUND")),
  );
  if (!text) throw notANodeImage({ image }, "/kind/version");
  return parseKubernetesVersion(String(text));
}
