import type { KubernetesApi, Provider } from "@kindred/core";
import { ignoring, SET_ASIDE_SUFFIX } from "@kindred/core/internal";
import type { Cache } from "../kubernetes/cache.ts";
import type { Recorder } from "../kubernetes/events.ts";
import type { NodeObject } from "../kubernetes/objects.ts";
import { containerNameOf, machineOf } from "./facts.ts";
import type { Machines } from "./machines.ts";
import { planNode, type NodeChange } from "./plan.ts";

export interface NodeScope {
  readonly cluster: string;
  readonly provider: Provider;
  readonly api: KubernetesApi;
  readonly record: Recorder;
  readonly nodes: Cache<NodeObject>;
  readonly machines: Pick<Machines, "list">;
}

export async function reconcileNode(scope: NodeScope, name: string, signal: AbortSignal): Promise<void> {
  let node = scope.nodes.get(name);
  if (!node) return;
  const machine = machineOf(node, await scope.machines.list());
  for (const change of planNode(node, machine, { engine: scope.provider.name, cluster: scope.cluster })) {
    node = await apply(scope, node, change, signal);
  }
}

async function apply(
  scope: NodeScope,
  node: NodeObject,
  change: NodeChange,
  signal: AbortSignal,
): Promise<NodeObject> {
  const { api, provider, record } = scope;
  const { name = "", uid, resourceVersion } = node.metadata ?? {};
  const path = `/api/v1/nodes/${name}`;
  switch (change.op) {
    case "set-addresses": {
      const body = { metadata: { resourceVersion }, status: { addresses: change.addresses } };
      return (await api.request({ method: "PATCH", path: `${path}/status`, body }, { signal })) as NodeObject;
    }
    case "patch": {
      // The taints are replaced as a whole, which is safe only on the version that they were read from.
      const metadata = { ...change.patch.metadata, ...(change.initializes && { resourceVersion }) };
      const patched = await api.request(
        { method: "PATCH", path, body: { ...change.patch, metadata } },
        { signal },
      );
      if (change.initializes)
        record(node, { type: "Normal", reason: "Synced", message: "Node synced successfully" });
      return patched as NodeObject;
    }
    case "delete": {
      // The listing may be older than the container, or from while it was being made again.
      const container = containerNameOf(node) ?? name;
      const names = [container, container + SET_ASIDE_SUFFIX];
      for (const each of names)
        if ((await provider.containers.inspect([each], { signal })).length > 0) return node;
      const body = { preconditions: { uid } };
      await api.request({ method: "DELETE", path, body }, { signal }).catch(ignoring("NOT_FOUND"));
      record(node, {
        type: "Normal",
        reason: "DeletingNode",
        message: "Deleted the Node: its container is gone",
      });
      return node;
    }
  }
}
