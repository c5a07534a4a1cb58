import { KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import type { Step } from "../../base/steps/runner.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import type { KubeconfigOptions } from "../../contract/operations.ts";
import type { Provider } from "../../contract/provider/index.ts";
import type { Scope } from "../context/context.ts";
import { runPlan } from "../run/plan.ts";
import { discardPruned, removeAddons, removeContainers, removeOwned } from "../provision/teardown.ts";
import { listContainers } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import { isSetAside, listSetAside } from "../cluster/set-aside.ts";
import { silentEnginesBefore } from "../plugins/providers.ts";

export async function deleteCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & KubeconfigOptions,
): Promise<string[]> {
  let names: string[] = [];
  const operation = { command: "delete cluster", scope, cluster, options, kubeconfig: "remove" } as const;
  await runPlan(operation, async (call) => {
    const { provider } = call;
    const [nodes, setAside] = await Promise.all([
      listContainers(provider, cluster.name, call),
      listSetAside(provider, cluster.name, call),
    ]);
    const pruned = nodes.length > 0 ? [] : await prunedContainers(provider, cluster.name, call);
    names = [...nodes, ...pruned.filter(({ labels }) => CLUSTER_LABEL in labels)].map(({ name }) => name);
    if (names.length === 0) requireEveryEngineAsked(provider, cluster.name);
    const record = scope.addons.length > 0 ? await recordIfReadable(nodes, call) : undefined;
    const containers = [
      ...nodes.map(({ container }) => container).filter((each) => !isSetAside(each)),
      ...setAside,
    ];
    const owned = { cluster: cluster.name, network: nodes[0]?.network.name };
    const steps: Step[] = [
      { id: "addons", run: (context) => record && removeAddons({ ...call, ...context, record }) },
      { id: "nodes", run: (context) => removeContainers(provider, containers, context) },
      { id: "owned", run: (context) => removeOwned(provider, owned, context) },
      { id: "pruned", run: (context) => discardPruned(provider, cluster.name, context) },
    ];
    return { steps, oneAtATime: true };
  });
  return names;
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
