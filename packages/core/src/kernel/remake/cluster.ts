// Brings back the containers and the network of a cluster that a prune has removed.
import { ignoring, KindredError } from "../../base/errors.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { ROLE_LABEL } from "../../contract/names.ts";
import type { Container, ContainerSpec, Subnet } from "../../contract/provider/index.ts";
import { planNodeContainer } from "../../plan/containers.ts";
import { configOfNode, ownSettings } from "../../plan/nodes.ts";
import { derivedIpv6Subnet, subnetOfFamily, withDynamicRange } from "../../plan/subnets.ts";
import { publishedEndpoint } from "../cluster/credentials.ts";
import { type Members, requireRecord } from "../cluster/members.ts";
import { type Note, noteContainer } from "../cluster/notes.ts";
import type { Context, Run } from "../context/context.ts";
import { pullImage } from "../images/pull.ts";
import { formerSubnets } from "../network/fixed-address.ts";
import { freeSubnet, networkLabels } from "../network/ensure.ts";
import type { NodeHandle } from "../node/handle.ts";
import { provisionBalancer } from "../provision/api-balancer.ts";
import type { Placement } from "../provision/containers.ts";
import { discardNote } from "../provision/teardown.ts";
import { asSuccessor, remakeNode, removeNamesake } from "./node.ts";

export function isOfBalancer({ labels }: Note): boolean {
  return labels[ROLE_LABEL] === "external-load-balancer";
}

/** Makes pruned nodes and the features' helpers again, stopped. */
export async function remakePruned(run: Run, pruned: readonly Note[]): Promise<void> {
  if (pruned.length === 0) return;
  await run.step("Making the removed containers again", async (run) => {
    // `system prune --all` removes their images too.
    for (const image of new Set(pruned.map(({ image }) => image)))
      await pullImage(run.provider, image, { signal: run.signal, onProgress: run.progress });
    // One node at a time, since each needs room for a copy of its volume.
    for (const note of pruned.filter(({ volume }) => volume)) {
      run.progress(note.name);
      const placement = await placementOf(run, note);
      await remakeNode(run, note, { placement, plan: (record) => planAsNoted(note, record) });
    }
    for (const note of pruned.filter((note) => !note.volume && !isOfBalancer(note)))
      await run.hooks((hooks) => hooks.helperPruned?.(run, note));
  });
}

function planAsNoted({ name, labels }: Note, record: ClusterRecord): ContainerSpec {
  const node = { name, role: labels[ROLE_LABEL] as NodeRole, ...ownSettings(labels) };
  return planNodeContainer(record, configOfNode(record.config.cluster, node));
}

/** Makes and starts the API balancer, on its former port. The control planes must have their addresses. */
export async function remakeBalancer(run: Run, note: Note, members: Members): Promise<NodeHandle> {
  const purpose = "make its API balancer again";
  const { config } = await requireRecord(run.cluster.name, members, { signal: run.signal, purpose });
  const { networking } = config.cluster;
  const apiServerPort = networking.apiServerPort || (publishedEndpoint(note.ports)?.port ?? 0);
  const pinned = { ...config, cluster: { ...config.cluster, networking: { ...networking, apiServerPort } } };
  return remakeHelper(run, note, (placement) =>
    provisionBalancer(run, { config: pinned, controlPlanes: members.controlPlanes }, placement),
  );
}

/** Puts what `make` makes in the place of a noted container that holds no data. */
export async function remakeHelper<Made extends { readonly container: Container }>(
  run: Run,
  note: Note,
  make: (placement: Placement) => Promise<Made>,
): Promise<Made> {
  await removeNamesake(run, note);
  const made = await make(asSuccessor(await placementOf(run, note), note));
  await noteContainer(run.provider, note.cluster, made.container, note.id);
  await discardNote(run.provider, note, run);
  return made;
}

export async function placementOf(context: Context, note: Note): Promise<Placement> {
  await remakePrunedNetwork(context, note);
  const network = await context.provider.networks.inspect(note.network, context);
  if (!network) throw new KindredError("NOT_FOUND", `network "${note.network}" no longer exists`);
  return { network, engine: await context.provider.info(context) };
}

/** A prune removes a network that only stopped containers use. This makes it again, as it was if it can. */
export async function remakePrunedNetwork(
  { provider, cluster, signal, emit }: Context,
  { network: name, labels }: Pick<Note, "network" | "labels">,
): Promise<void> {
  if (await provider.networks.inspect(name, { signal })) return;
  const former = formerSubnets(labels).map((cidr) => ({ cidr }));
  const [ipv4, ipv6] = [subnetOfFamily(former, 4), subnetOfFamily(former, 6)];
  const create = async (...subnets: (Subnet | undefined)[]): Promise<true> => {
    const spec = {
      name,
      labels: networkLabels(name, cluster.name),
      subnets: subnets.flatMap((subnet) => (subnet ? withDynamicRange(subnet) : [])),
    };
    await provider.networks.create(spec, { signal }).catch(ignoring("NAME_IN_USE"));
    return true;
  };
  emit({ type: "info", message: `Network "${name}" is gone, so it is made again.` });
  if (ipv4 && (await create(ipv4, ipv6).catch(ignoring("SUBNET_IN_USE")))) return;
  const free = await freeSubnet(provider, cluster.name, { signal });
  const isMade = await create(free, ipv6 ?? { cidr: derivedIpv6Subnet(name, 0) }).catch(
    ignoring("SUBNET_IN_USE", "ENGINE_ERROR"),
  );
  if (!isMade) await create(free);
}
