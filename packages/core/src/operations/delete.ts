import { KindredError } from "../base/errors.ts";
import type { CallOptions } from "../base/events.ts";
import type { Step } from "../base/steps/runner.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import type { KubeconfigOptions } from "../contract/operations.ts";
import type { Provider } from "../contract/provider/index.ts";
import type { Scope } from "../contract/scope.ts";
import { runOperation } from "../lifecycle/frame/run.ts";
import { removeAddons, removeContainers, removeOwned } from "../lifecycle/teardown.ts";
import { listContainers } from "../parts/cluster/members.ts";
import { recordIfReadable } from "../parts/cluster/record.ts";
import type { NodeHandle } from "../parts/node/handle.ts";
import { silentEnginesBefore } from "../parts/plugins/providers.ts";

export async function deleteCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & KubeconfigOptions,
): Promise<string[]> {
  let nodes: NodeHandle[] = [];
  const operation = { command: "delete cluster", scope, cluster, options, kubeconfig: "remove" } as const;
  await runOperation(operation, async (call) => {
    const { provider } = call;
    nodes = await listContainers(provider, cluster.name, call);
    if (nodes.length === 0) requireEveryEngineAsked(provider, cluster.name);
    const record = scope.addons.length > 0 ? await recordIfReadable(nodes, call) : undefined;
    const containers = nodes.map(({ container }) => container);
    const owned = { cluster: cluster.name, network: nodes[0]?.network.name };
    const steps: Step[] = [
      { id: "addons", run: (context) => record && removeAddons({ ...call, ...context, record }) },
      { id: "nodes", run: (context) => removeContainers(provider, containers, context) },
      { id: "owned", run: (context) => removeOwned(provider, owned, context) },
    ];
    return { steps, oneAtATime: true };
  });
  return nodes.map(({ name }) => name);
}

/** The cluster may be on an engine that is down, and must then keep its context. */
function requireEveryEngineAsked(provider: Provider, cluster: string): void {
  const silent = silentEnginesBefore(provider).join(" and ");
  if (silent === "") return;
  throw new KindredError(
    "ENGINE_UNAVAILABLE",
    `cluster "${cluster}" is not on ${provider.name}, and ${silent} could not be asked`,
    {
      remedy: `Start ${silent} and try again. If you do not use it, pass --provider ${provider.name}.`,
    },
  );
}
