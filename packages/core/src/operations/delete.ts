import type { CallOptions } from "../base/events.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import type { KubeconfigOptions } from "../contract/operations.ts";
import type { Scope } from "../contract/scope.ts";
import { runOperation } from "../lifecycle/frame/run.ts";
import { removeAddons, removeContainers, removeOwned } from "../lifecycle/teardown.ts";
import { listContainers } from "../parts/cluster/members.ts";
import { readRecord } from "../parts/cluster/record.ts";

export function deleteCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & KubeconfigOptions,
): Promise<string[]> {
  return runOperation({ scope, cluster, options, kubeconfig: "remove" }, async (call) => {
    const { provider } = call;
    const nodes = await listContainers(provider, cluster.name, call);
    const holder = nodes.find(({ role }) => role !== "external-load-balancer");
    // Whatever state a cluster is in, it must be possible to delete it.
    const record =
      holder && scope.addons.length > 0 ? await readRecord(holder, call).catch(() => undefined) : undefined;
    const containers = nodes.map(({ container }) => container);
    const owned = { cluster: cluster.name, network: holder?.network.name };
    return {
      oneAtATime: true,
      steps: [
        { id: "addons", run: (context) => record && removeAddons({ ...call, ...context, record }) },
        { id: "nodes", run: (context) => removeContainers(provider, containers, context) },
        { id: "owned", run: (context) => removeOwned(provider, owned, context) },
      ],
      result: () => nodes.map(({ name }) => name),
    };
  });
}
