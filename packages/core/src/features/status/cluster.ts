import type { Check } from "../../contract/operations.ts";
import type { HookScope } from "../../kernel/context/addons.ts";
import { checkRewind } from "../checkpoints/store/store.ts";
import { findMembers, membersOf } from "../../kernel/cluster/members.ts";
import { prunedContainers } from "../../kernel/cluster/notes.ts";
import { ExecMultiplexer } from "../../kernel/node/exec-multiplexer.ts";
import { nodeHandle } from "../../kernel/node/handle.ts";
import { lookAtKubernetes } from "./kubernetes.ts";
import { checkNodes, lookAtNode } from "./nodes.ts";
import { Patience } from "./patience.ts";
import { lookAtPorts } from "./ports.ts";
import type { ClusterStatus } from "./types.ts";

/** Looks at every part at once, so that one that hangs holds up no other. */
export async function clusterStatus(inspection: Omit<HookScope, "record">): Promise<ClusterStatus> {
  const { provider, cluster } = inspection;
  const listed = await findMembers(provider, cluster.name, inspection);
  // The first control plane is asked several things, and an exec for each would be most of the time.
  const multiplexer = new ExecMultiplexer({ startWaitMs: 700 });
  const handles = listed.containers.map((node) =>
    nodeHandle(provider, node.container, {
      isJustListed: true,
      ...(node === listed.controlPlane && { multiplexer }),
    }),
  );
  const members = membersOf(cluster.name, handles);
  const patience = new Patience(inspection);
  const [machines, kubernetes, ports, pruned, rewind] = await Promise.all([
    Promise.all(members.containers.map((node) => lookAtNode(node, patience))),
    lookAtKubernetes(inspection, members, patience),
    lookAtPorts(inspection, members, patience),
    prunedContainers(provider, cluster.name, inspection),
    patience.ask((signal) => checkRewind(cluster.name, members.controlPlane, { signal })),
  ]).finally(() => multiplexer.close());

  const nodes = machines.map((node) => {
    const isReady = kubernetes.ready.get(node.name);
    return node.state !== "running" || isReady === undefined
      ? node
      : ({ ...node, state: isReady ? "ready" : "not-ready" } as const);
  });
  const needsStart = (message: string): Check => ({
    id: "nodes",
    status: "failed",
    message,
    remedy: `kindred start cluster --name ${cluster.name}`,
  });
  const checks = nodes.every(({ state }) => state === "stopped")
    ? [needsStart("The cluster is stopped")]
    : [
        ...checkNodes(cluster.name, nodes, kubernetes.config),
        ...pruned.map(({ name }) => needsStart(`The container ${name} is gone, but can be made again`)),
        ...kubernetes.checks,
        ...("answer" in rewind ? rewind.answer : []),
        ...ports.checks,
      ];
  return {
    name: cluster.name,
    provider: provider.name,
    ok: checks.every(({ status }) => status !== "failed"),
    nodes,
    checks,
    ports: ports.published,
    endpoints: kubernetes.endpoints,
  };
}
