import type { Config } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { measureUsage } from "../../kernel/node/usage.ts";
import { ownSettings } from "../../plan/nodes.ts";
import type { Patience } from "./patience.ts";
import type { NodeStatus } from "./types.ts";

/** What can be told of a node without Kubernetes. */
export async function lookAtNode(node: NodeHandle, patience: Patience): Promise<NodeStatus> {
  const { name, role, network, container } = node;
  const facts = {
    name,
    role,
    ipv4: network.ipv4,
    ipv6: network.ipv6,
    limits: ownSettings(container.labels).limits,
  };
  if (!node.running) return { ...facts, state: container.paused ? "paused" : "stopped" };
  if (role === "external-load-balancer") return { ...facts, state: "running" };
  const reply = await patience.ask((signal) => measureUsage(node, { signal }));
  return "answer" in reply
    ? { ...facts, state: "running", usage: reply.answer }
    : { ...facts, state: "unresponsive" };
}

export function checkNodes(
  cluster: string,
  nodes: readonly NodeStatus[],
  config: Config | undefined,
): Check[] {
  return nodes.flatMap(({ name, state }): Check[] => {
    const command = (verb: string): string => `kindred ${verb} node ${name} --name ${cluster}`;
    const fault = (problem: string, remedy: string): Check[] => [
      { id: "nodes", status: "failed", message: `Node ${name} ${problem}`, remedy },
    ];
    const restart = `${command("stop")}\n${command("start")}`;
    if (state === "stopped" || state === "paused") return fault(`is ${state}`, command("start"));
    if (state === "unresponsive") return fault("does not answer", restart);
    if (state !== "not-ready") return [];
    const needsCni = config?.cluster.networking.disableDefaultCNI;
    return fault(
      "is not Ready",
      needsCni ? "Install a pod network, as the config has disableDefaultCNI." : restart,
    );
  });
}
