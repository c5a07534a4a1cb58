// Makes a snapshot's network and nodes again, at their former addresses and API port where those are free.
import { ignoring, KindredError } from "../../../base/errors.ts";
import { NODES_AT_ONCE } from "../../../base/work.ts";
import type { ClusterRecord } from "../../../contract/cluster.ts";
import { needsBalancer, networkName } from "../../../contract/names.ts";
import type { ContainerSpec, EngineInfo, Network } from "../../../contract/provider/index.ts";
import { portsOfClusters } from "../../../kernel/cluster/host-ports.ts";
import { type Members, membersOf } from "../../../kernel/cluster/members.ts";
import { recordFile } from "../../../kernel/cluster/record.ts";
import { asNameClash } from "../../../kernel/commands/new-cluster.ts";
import type { Context, Run } from "../../../kernel/context/context.ts";
import { checkPort } from "../../../kernel/host/ports.ts";
import { ensureNetwork } from "../../../kernel/network/ensure.ts";
import { suitsFixedAddresses } from "../../../kernel/network/fixed-address.ts";
import { bootNode, type NodeHandle } from "../../../kernel/node/handle.ts";
import { provisionBalancer } from "../../../kernel/provision/api-balancer.ts";
import { createContainer, type Placement } from "../../../kernel/provision/containers.ts";
import { namedHostPorts, planNodeContainer } from "../../../plan/containers.ts";
import { sharedVolumes, withNewVolumes } from "../../../plan/mounts.ts";
import { configOfNode } from "../../../plan/nodes.ts";
import { readArchive } from "../store/archives.ts";
import type { Manifest, SavedNode } from "../store/manifest.ts";
import { unpackChanges } from "../store/node-files.ts";
import type { StoredSnapshot } from "../store/store.ts";

const WAKE = "systemctl daemon-reload && systemctl start --no-block containerd kubelet multi-user.target";

interface RestoreOptions {
  readonly engine: EngineInfo;
  readonly network: Network;
  /** That of the cluster which is being replaced. */
  readonly oldApiPort: number | undefined;
  readonly bootTimeoutMs: number | undefined;
}

/** Finds the cluster's network, or makes it again with its former subnets if those are free. */
export async function restoreNetwork(run: Run, manifest: Manifest, engine: EngineInfo): Promise<Network> {
  const { provider } = run;
  const { config } = manifest.record;
  if (manifest.subnets.length > 0 && !(await provider.networks.inspect(networkName(config), run))) {
    const network = { ...config.extensions.network, subnet: manifest.subnets.join(",") };
    const asBefore = { ...config, extensions: { ...config.extensions, network } };
    await ensureNetwork(run, provider, asBefore).catch(ignoring("SUBNET_IN_USE", "NETWORK_MISMATCH"));
  }
  const { network } = await ensureNetwork(run, provider, config);
  // A network that cannot give etcd's peers their addresses is refused before an old cluster is stopped.
  for (const node of manifest.nodes) formerAddresses(manifest, node, { engine, network });
  return network;
}

export async function restoreNodes(
  run: Run,
  stored: StoredSnapshot,
  options: RestoreOptions,
): Promise<Members> {
  const manifest = { ...stored.manifest, record: withNewVolumes(stored.manifest.record, run.callId) };
  const snapshot = { ...stored, manifest };
  const { engine, network, bootTimeoutMs } = options;
  const record = await withFormerApiPort(run, manifest, options);
  const { config } = record;
  const namedPorts = [...namedHostPorts(config), ...(manifest.ports ?? []).map(({ hostPort }) => hostPort)];
  const placement = { engine, network, namedPorts };

  // One by one, so that of two calls with one name, the one that makes the first container wins.
  const blanks: { id: string; saved: SavedNode }[] = [];
  for (const saved of manifest.nodes) {
    const spec = planNodeContainer(record, configOfNode(config.cluster, saved));
    const id = await createNode(run, spec, { manifest, saved, placement }).catch(asNameClash(run));
    blanks.push({ id, saved });
  }

  const limit = NODES_AT_ONCE;
  const nodes = await run.map(blanks, (blank, run) => fillNode(run, snapshot, { ...blank, bootTimeoutMs }), {
    limit,
  });
  const controlPlanes = nodes.filter(({ role }) => role === "control-plane");
  const balancer = needsBalancer(config.cluster.nodes)
    ? [await provisionBalancer(run, { config, controlPlanes }, placement)]
    : [];
  await run.hooks((hooks) => hooks.restore?.(run, { saved: manifest, nodes, record, placement }));

  // Kubelets wake together, so that none backs off while it waits for another. A node that has moved is awake already.
  const dormant = nodes.filter((node) => manifest.nodes.some((saved) => isWhereItWas(node, saved)));
  await run.map(dormant, (node, run) => node.run({ argv: ["sh", "-c", WAKE] }, run), { limit });
  return membersOf(run.cluster.name, [...nodes, ...balancer]);
}

/** The record to plan containers from. It has the former API port if that is free, so old kubeconfigs still work. */
async function withFormerApiPort(
  context: Context,
  { record, apiPort }: Manifest,
  { engine, oldApiPort }: RestoreOptions,
): Promise<ClusterRecord> {
  const { cluster } = record.config;
  const { apiServerAddress: address, apiServerPort } = cluster.networking;
  // Whether a port is free on another machine cannot be seen from here.
  const port = oldApiPort ?? (engine.capabilities.publishesLocally ? apiPort : undefined);
  if (apiServerPort !== 0 || port === undefined) return record;
  if (await checkPort({ address, port, protocol: "TCP", setting: "" }, engine)) return record;
  if ((await portsOfClusters(context.provider, context)).includes(port)) return record;
  const networking = { ...cluster.networking, apiServerPort: port };
  return { ...record, config: { ...record.config, cluster: { ...cluster, networking } } };
}

/** Creates a node's container at its former addresses, or else at new ones unless it is one of etcd's peers. */
async function createNode(
  run: Run,
  spec: ContainerSpec,
  { manifest, saved, placement }: { manifest: Manifest; saved: SavedNode; placement: Placement },
): Promise<string> {
  const wanted = formerAddresses(manifest, saved, placement);
  const asBefore = createContainer(run, spec, { ...placement, wanted });
  if (isEtcdPeer(manifest, saved)) return asBefore;
  return (await asBefore.catch(ignoring("ADDRESS_IN_USE"))) ?? createContainer(run, spec, placement);
}

/** Boots a blank node, whose kubelet is dormant, and lays the saved files over it. */
async function fillNode(
  { provider, signal }: Context,
  snapshot: StoredSnapshot,
  { id, saved, bootTimeoutMs }: { id: string; saved: SavedNode; bootTimeoutMs: number | undefined },
): Promise<NodeHandle> {
  const boot = { signal, timeoutMs: bootTimeoutMs };
  const node = await bootNode(provider, id, boot);
  await unpackChanges(
    node,
    { archive: readArchive(snapshot, saved.name), removed: saved.removed },
    { signal },
  );
  const { record } = snapshot.manifest;
  // The saved record names the shared volumes of the cluster that the snapshot was taken of.
  if (sharedVolumes(record).length > 0) await node.writeFiles([recordFile(record)], { signal });
  if (isWhereItWas(node, saved)) return node;
  // The image's entrypoint fits a node's files to new addresses.
  await provider.containers.stop(id, { signal, graceSeconds: 0 });
  return bootNode(provider, id, boot);
}

/** The addresses that the network can give a node again. It throws for one of etcd's peers, which must have its own. */
function formerAddresses(
  manifest: Manifest,
  node: SavedNode,
  { network, engine }: Placement,
): Pick<SavedNode, "ipv4" | "ipv6"> {
  const isStillThere = (family: 4 | 6): boolean =>
    suitsFixedAddresses(network) &&
    engine.capabilities.fixedAddresses &&
    network.subnets.some(
      ({ cidr }) => cidr.includes(":") === (family === 6) && manifest.subnets.includes(cidr),
    );
  const wanted = {
    ipv4: isStillThere(4) ? node.ipv4 : undefined,
    ipv6: isStillThere(6) ? node.ipv6 : undefined,
  };

  const { ipFamily } = manifest.record.config.cluster.networking;
  const hasAll = (ipFamily === "ipv6" || wanted.ipv4) && (ipFamily === "ipv4" || wanted.ipv6);
  if (hasAll || !isEtcdPeer(manifest, node)) return wanted;
  throw new KindredError(
    "ADDRESSES_MOVED",
    `the snapshot's control planes know each other by addresses in ${manifest.subnets.join(", ")}, ` +
      `which network "${network.name}" cannot give them`,
    {
      remedy:
        "Remove that network and any other that uses those subnets. The restore then makes it as it was.",
    },
  );
}

function isEtcdPeer({ nodes }: Manifest, { role }: SavedNode): boolean {
  return role === "control-plane" && nodes.filter((node) => node.role === role).length > 1;
}

function isWhereItWas({ name, network }: NodeHandle, saved: SavedNode): boolean {
  return name === saved.name && network.ipv4 === saved.ipv4 && network.ipv6 === saved.ipv6;
}
