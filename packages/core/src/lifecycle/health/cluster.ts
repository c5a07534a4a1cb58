import type { ClusterStatus } from "../../contract/status.ts";
import type { HookScope } from "../../parts/addon-hooks.ts";
import { findMembers, membersOf } from "../../parts/cluster/members.ts";
import { ExecMultiplexer } from "../../parts/node/exec-multiplexer.ts";
import { nodeHandle } from "../../parts/node/handle.ts";
import { listOpenings } from "../ports/list.ts";
import { lookAtKubernetes } from "./kubernetes.ts";
import { checkNodes, lookAtNode } from "./nodes.ts";
import { Patience } from "./patience.ts";
import { checkOpenings } from "./ports.ts";

/** Looks at every part at once, so that one that hangs holds up no other. */
export async function clusterStatus(inspection: Omit<HookScope, "record">): Promise<ClusterStatus> {
  const { provider, cluster } = inspection;
  const listed = await findMembers(provider, cluster.name, inspection);
  // The first control plane is asked four things, and an exec for each would be most of the time.
  const multiplexer = new ExecMultiplexer({ patienceMs: 700 });
  const handles = listed.containers.map((node) =>
    nodeHandle(provider, node.container, {
      isJustListed: true,
      ...(node === listed.controlPlane && { multiplexer }),
    }),
  );
  const members = membersOf(cluster.name, handles);
  const patience = new Patience(inspection);
  const [machines, kubernetes, openings] = await Promise.all([
    Promise.all(members.containers.map((node) => lookAtNode(node, patience))),
    lookAtKubernetes(inspection, members, patience),
    listOpenings(inspection, members),
  ]).finally(() => multiplexer.close());

  const nodes = machines.map((node) => {
    const isReady = kubernetes.ready.get(node.name);
    return node.state !== "running" || isReady === undefined
      ? node
      : ({ ...node, state: isReady ? "ready" : "not-ready" } as const);
  });
  const checks = nodes.every(({ state }) => state === "stopped")
    ? [
        {
          id: "nodes",
          status: "failed",
          message: "The cluster is stopped",
          remedy: `kindred start cluster --name ${cluster.name}`,
        } as const,
      ]
    : [
        ...checkNodes(cluster.name, nodes, kubernetes.config),
        ...kubernetes.checks,
        ...(await checkOpenings(inspection, openings, patience)),
      ];
  return {
    name: cluster.name,
    provider: provider.name,
    ok: checks.every(({ status }) => status !== "failed"),
    nodes,
    checks,
    ports: openings.map(({ port }) => port),
    endpoints: kubernetes.endpoints,
  };
}
