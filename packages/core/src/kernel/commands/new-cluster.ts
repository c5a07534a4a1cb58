// What a create and a restore share.
import { hasCode } from "../../base/errors.ts";
import type { CreateOptions } from "../../contract/operations.ts";
import type { Config, NodeConfig } from "../../contract/config.ts";
import { type NamedNode, nameNodes, needsBalancer } from "../../contract/names.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { addonPortKeys } from "../../plan/addons.ts";
import { BALANCER_IMAGE } from "../../plan/config/defaults.ts";
import { checkLimitsFit } from "../../plan/nodes.ts";
import { clusterExists, listClusters } from "../cluster/discovery.ts";
import { listContainers, membersOf } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import type { Context, Run } from "../context/context.ts";
import { preflight } from "../host/preflight.ts";
import { ensureImage } from "../images/pull.ts";

interface NewCluster {
  readonly engine: EngineInfo;
  readonly nodes?: readonly NamedNode[];
  /** The ports of a cluster that it replaces. They are about to be free, and the name may be taken. */
  readonly replaced?: readonly { readonly hostPort?: number }[] | undefined;
}

/** Refuses a name that is taken and a host that is unfit. Resolves with how many other nodes run. */
export async function checkNewCluster(
  context: Context,
  config: Config,
  { engine, nodes = nameNodes(config.cluster.name, config.cluster.nodes), replaced }: NewCluster,
): Promise<number> {
  const { scope, provider, cluster } = context;
  const clusters = await listClusters(provider, context);
  const existing = clusters.find(({ name }) => name === cluster.name);
  if (existing && !replaced) throw clusterExists(existing);
  checkLimitsFit(config, nodes, engine);
  await preflight(context, {
    config: { ...config, cluster: { ...config.cluster, nodes } },
    engine,
    holds: replaced,
    addonKeys: addonPortKeys(scope.addons, config, engine),
  });
  return clusters.flatMap(({ nodes }) => nodes).filter(({ running }) => running).length;
}

/** The images of the nodes, and of any balancer, with what to call each. */
export function requiredImages(
  { cluster }: Config,
  nodes: readonly NodeConfig[] = cluster.nodes,
): { image: string; kind?: string }[] {
  const images = [...new Set(nodes.map(({ image }) => image))].map((image) => ({ image }));
  const balancer = { image: BALANCER_IMAGE, kind: "the balancer's image" };
  return needsBalancer(cluster.nodes) ? [...images, balancer] : images;
}

export async function ensureImages(
  context: Context,
  config: Config,
  nodes?: readonly NodeConfig[],
): Promise<void> {
  await context.map(requiredImages(config, nodes), ({ image, kind }, context) =>
    ensureImage(context, image, kind),
  );
}

/** If this create repeats one that was killed when only its waits and its kubeconfig were left, does those. */
export async function finishKilledCreate(
  run: Run,
  config: Config,
  { ready, waitMs }: CreateOptions,
): Promise<boolean> {
  if (!run.followsKilledCreate) return false;
  const { name } = run.cluster;
  const containers = await listContainers(run.provider, name, run);
  if (containers.length === 0 || containers.some(({ running }) => !running)) return false;
  const members = membersOf(name, containers);
  const record = await readRecord(members.controlPlane, run);
  if (JSON.stringify(record?.config) !== JSON.stringify(config)) return false;

  run.emit({ type: "info", message: `Finishing the interrupted create of cluster "${name}" ...` });
  run.watch(containers);
  const { resumeCluster } = await import("../power/resume.ts");
  const stillRunning = containers.map((container) => container.name);
  run.addToKubeconfig(await resumeCluster(run, members, { ready, waitMs, stillRunning }));
  return true;
}

/** For the first container: of two calls with one name, the one that makes it wins. */
export function asNameClash({ cluster }: Context): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, "NAME_IN_USE")
      ? clusterExists({ name: cluster.name, state: "running" }, error)
      : error;
  };
}
