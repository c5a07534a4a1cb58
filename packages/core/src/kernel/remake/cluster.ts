// Brings back the containers of a cluster that a prune has removed.
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Step, StepContext } from "../../base/steps/runner.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { CALL_LABEL, ROLE_LABEL } from "../../contract/names.ts";
import type { ContainerSpec } from "../../contract/provider/index.ts";
import { publishedEndpoint } from "../cluster/credentials.ts";
import { listContainers, type Members } from "../cluster/members.ts";
import { type Note, noteContainer } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import { requireRecord } from "../cluster/requirements.ts";
import { inspectContainer, type NodeHandle } from "../node/handle.ts";
import { planNodeContainer } from "../../plan/containers.ts";
import { configOfNode } from "../../plan/node-template.ts";
import { ownSettings } from "../../plan/own-settings.ts";
import { provisionBalancer } from "../provision/balancer.ts";
import type { Call } from "../run/call.ts";
import { createPublisher, portOf } from "../../features/ports/publishers.ts";
import type { Placement } from "../provision/placement.ts";
import { pullImage } from "../images/pull.ts";
import { discardNote } from "../provision/teardown.ts";
import { remakePrunedNetwork } from "./network.ts";
import { asSuccessor, remakeNode } from "./node.ts";

export function isOfBalancer({ labels }: Note): boolean {
  return labels[ROLE_LABEL] === "external-load-balancer";
}

/** Makes pruned nodes and added ports again, stopped. The last step is `remake`. */
export function remakeSteps(call: Call, pruned: readonly Note[]): Step[] {
  const remake: Step = {
    id: "remake",
    title: "Making the removed containers again",
    skip: pruned.length === 0,
    async run(context) {
      // `system prune --all` removes their images too.
      for (const image of new Set(pruned.map(({ image }) => image)))
        await pullImage(call.provider, image, { signal: context.signal, onProgress: context.progress });
      // One at a time, since each needs room for a copy of its volume.
      for (const note of pruned.filter(({ volume }) => volume)) {
        context.progress(note.name);
        const plan = (record: ClusterRecord): ContainerSpec => {
          const node = { name: note.name, role: note.labels[ROLE_LABEL] as NodeRole };
          const config = configOfNode(record.config.cluster, { ...node, ...ownSettings(note.labels) });
          return planNodeContainer(record, config);
        };
        await remakeNode(await placementOf(call, note, context), { note, plan }, context);
      }
      for (const note of pruned) await remakePublisher(call, note, context);
    },
  };
  return [remake];
}

async function remakePublisher(call: Call, note: Note, context: StepContext): Promise<void> {
  const port = portOf(note.labels);
  if (!port) return;
  const nodes = await listContainers(call.provider, call.cluster.name, context);
  if (!nodes.some(({ name }) => name === port.node)) return;
  const config = (await recordIfReadable(nodes, context))?.config;
  await succeeding(call, { ...context, note }, async (placement) => {
    const { container } = await createPublisher(
      { ...call, ...placement },
      { port, image: note.image, config },
    );
    return { container: await inspectContainer(call.provider, container.id, context) };
  });
}

/** Makes and starts the API balancer, on its former port. The control planes must have their addresses. */
export async function remakeBalancer(
  call: Call,
  { note, members }: { readonly note: Note; readonly members: Members },
  context: StepContext,
): Promise<NodeHandle> {
  const purpose = "make its API balancer again";
  const { config } = await requireRecord(call.cluster.name, members, { ...context, purpose });
  const { networking } = config.cluster;
  const apiServerPort = networking.apiServerPort || (publishedEndpoint(note.ports)?.port ?? 0);
  const pinned = { ...config, cluster: { ...config.cluster, networking: { ...networking, apiServerPort } } };
  return succeeding(call, { ...context, note }, (placement) =>
    provisionBalancer(placement, { config: pinned, controlPlanes: members.controlPlanes }, context),
  );
}

/** Puts what `make` makes in the place of a noted container that holds no data. */
async function succeeding<Made extends Pick<NodeHandle, "container">>(
  call: Call,
  { note, ...context }: StepContext & { readonly note: Note },
  make: (placement: Placement & Cancel) => Promise<Made>,
): Promise<Made> {
  const { provider } = call;
  const [halfMade] = await provider.containers.inspect([note.name], context);
  if (halfMade && halfMade.labels[CALL_LABEL] === note.labels[CALL_LABEL])
    await provider.containers.remove(halfMade.id, context);
  const made = await make({
    ...asSuccessor(await placementOf(call, note, context), note),
    signal: context.signal,
  });
  await noteContainer(provider, note.cluster, made.container, note.id);
  await discardNote(provider, note, context);
  return made;
}

async function placementOf(call: Call, note: Note, { signal }: StepContext): Promise<Placement> {
  const { provider } = call;
  await remakePrunedNetwork({ ...call, signal }, note);
  const network = await provider.networks.inspect(note.network, { signal });
  if (!network) throw new KindredError("NOT_FOUND", `network "${note.network}" no longer exists`);
  return { ...call, network, engine: await provider.info({ signal }) };
}
