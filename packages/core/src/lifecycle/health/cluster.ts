import type { Check } from "../../contract/operations.ts";
import type { ClusterStatus } from "../../contract/status.ts";
import type { HookScope } from "../../parts/addon-hooks.ts";
import { findMembers, membersOf } from "../../parts/cluster/members.ts";
import { ExecMultiplexer } from "../../parts/node/exec-multiplexer.ts";
import { nodeHandle } from "../../parts/node/handle.ts";
import { publishedPorts } from "../ports/list.ts";
import { describePort, listPublishers, type Publisher } from "../ports/publishers.ts";
import { lookAtKubernetes } from "./kubernetes.ts";
import { checkNodes, lookAtNode } from "./nodes.ts";
import { Patience } from "./patience.ts";

/** Looks at every part at once, so that one that hangs holds up no other. */
export async function clusterStatus(inspection: Omit<HookScope, "record">): Promise<ClusterStatus> {
  const { provider, cluster } = inspection;
  const [listed, publishers] = await Promise.all([
    findMembers(provider, cluster.name, inspection),
    listPublishers(inspection),
  ]);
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
  const [machines, kubernetes] = await Promise.all([
    Promise.all(members.containers.map((node) => lookAtNode(node, patience))),
    lookAtKubernetes(inspection, members, patience),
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
        ...checkPublishers(cluster.name, publishers),
      ];
  return {
    name: cluster.name,
    provider: provider.name,
    ok: checks.every(({ status }) => status !== "failed"),
    nodes,
    checks,
    ports: publishedPorts(members, publishers),
    endpoints: kubernetes.endpoints,
  };
}

function checkPublishers(cluster: string, publishers: readonly Publisher[]): Check[] {
  return publishers
    .filter(({ container }) => !container.running || container.paused)
    .map(({ port }) => ({
      id: "ports",
      status: "failed",
      message: `Port ${describePort(port)} is closed`,
      remedy: `kindred start cluster --name ${cluster}`,
    }));
}
