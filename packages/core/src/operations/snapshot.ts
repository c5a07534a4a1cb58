import { findMembers } from "../parts/cluster/members.ts";
import type { ClusterAccess, Node } from "../contract/cluster.ts";
import { ensureImageStep } from "../lifecycle/pull-image.ts";
import { type CallOptions, emitterOf } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import { requireRecord, requireRunning } from "../parts/cluster/requirements.ts";
import { configOfNode } from "../plan/node-template.ts";
import type { Provider } from "../contract/provider/index.ts";
import { mapConcurrently } from "../base/steps/concurrency.ts";
import { type RunOptions, runSteps, type Step } from "../base/steps/runner.ts";
import { writeArchive } from "../parts/snapshot-store/archives.ts";
import type { Listing } from "../parts/snapshot-store/changes.ts";
import type { SavedNode } from "../parts/snapshot-store/manifest.ts";
import { listImage, packChanges } from "../parts/snapshot-store/node-files.ts";
import { whilePaused } from "../parts/node/pause.ts";
import { saveSnapshot, summarize } from "../parts/snapshot-store/store.ts";
import type { Snapshot } from "../contract/snapshot.ts";

const NODES_AT_ONCE = 4;

interface Capture {
  readonly provider: Provider;
  readonly cluster: string;
  /** Each node, with the image that a restore will make it from. */
  readonly nodes: readonly {
    readonly node: Node;
    readonly role: SavedNode["role"];
    readonly image: string;
  }[];
  readonly directory: string;
}

interface Baseline {
  readonly listing: Listing;
  readonly layers: string[];
}

export async function takeSnapshot(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & { readonly name: string },
): Promise<Snapshot> {
  const { signal } = options;
  const stored = await saveSnapshot(scope.env, options.name, async (directory) => {
    const provider = await scope.provider(options);
    const members = await findMembers(provider, cluster.name, { signal });
    const record = await requireRecord(cluster.name, members, {
      signal,
      purpose: "rebuild it from a snapshot",
    });
    requireRunning(cluster.name, members.nodes);
    const network = await provider.networks.inspect(members.controlPlane.network.name, { signal });
    const nodes = members.nodes.map((node) => {
      const role = node.role as SavedNode["role"];
      return { node, role, image: configOfNode(record.config.cluster, { name: node.name, role }).image };
    });
    return {
      createdAt: new Date().toISOString(),
      provider: provider.name,
      subnets: network?.subnets.map(({ cidr }) => cidr) ?? [],
      record,
      nodes: await capture(
        { provider, cluster: cluster.name, nodes, directory },
        { signal, emit: emitterOf(options) },
      ),
    };
  });
  return summarize(stored);
}

async function capture(
  { provider, cluster, nodes, directory }: Capture,
  options: RunOptions,
): Promise<SavedNode[]> {
  const images = [...new Set(nodes.map(({ image }) => image))];
  const baselines = new Map<string, Baseline>();
  let saved: SavedNode[] = [];

  async function save(
    { node, role, image }: Capture["nodes"][number],
    signal: AbortSignal,
  ): Promise<SavedNode> {
    const { listing, layers } = baselines.get(image) as Baseline;
    const { ipv4, ipv6 } = node.network;
    const removed: string[] = [];
    const digest = await writeArchive(
      { directory, node: node.name },
      async (output, signal) =>
        void removed.push(...(await packChanges(node, { image: listing, output }, { signal }))),
      { signal },
    );
    return { name: node.name, role, ipv4, ipv6, imageLayers: layers, removed, ...digest };
  }

  const pulls = images.map((image) => ensureImageStep(provider, image));
  const steps: Step[] = [
    {
      id: "list-images",
      title: "Listing the image's files",
      needs: pulls.map(({ id }) => id),
      run: async ({ signal }) => {
        for (const image of images) {
          const layers = [...((await provider.images.inspect(image, { signal }))?.layers ?? [])];
          baselines.set(image, {
            layers,
            listing: await listImage(provider, { image, cluster }, { signal }),
          });
        }
      },
    },
    {
      id: "copy-nodes",
      title: "Pausing the cluster and copying its nodes",
      needs: ["list-images"],
      run: async ({ signal }) => {
        const copy = (): Promise<SavedNode[]> =>
          mapConcurrently(nodes, save, { signal, limit: NODES_AT_ONCE });
        saved = await whilePaused(
          nodes.map(({ node }) => node),
          copy,
        );
      },
    },
  ];
  await runSteps([...pulls, ...steps], options);
  return saved;
}
