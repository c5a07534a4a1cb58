import { KindredError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { CLUSTER_LABEL } from "../../contract/names.ts";
import type { KubeconfigOptions } from "../../contract/operations.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { listContainers } from "../cluster/members.ts";
import { prunedContainers } from "../cluster/notes.ts";
import { recordIfReadable } from "../cluster/record.ts";
import { isSetAside, listSetAside } from "../cluster/set-aside.ts";
import { tearDownAddons } from "../context/addons.ts";
import type { Scope } from "../context/context.ts";
import { silentEnginesBefore } from "../plugins/providers.ts";
import { discardPruned, removeContainers, removeOwned } from "../provision/teardown.ts";
import { runOperation } from "../run/operation.ts";

/** Resolves with the names of the nodes that it deleted. */
export function deleteCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & KubeconfigOptions,
): Promise<string[]> {
  return runOperation(
    { command: "delete cluster", scope, cluster, options, kubeconfig: "remove" },
    async (run) => {
      const { provider } = run;
      const [nodes, setAside] = await Promise.all([
        listContainers(provider, cluster.name, run),
        listSetAside(provider, cluster.name, run),
      ]);
      const pruned = nodes.length > 0 ? [] : await prunedContainers(provider, cluster.name, run);
      const names = [...nodes, ...pruned.filter(({ labels }) => CLUSTER_LABEL in labels)].map(
        ({ name }) => name,
      );
      if (names.length === 0) requireEveryEngineAsked(provider, cluster.name);

      const record = scope.addons.length > 0 ? await recordIfReadable(nodes, run) : undefined;
      if (record) await tearDownAddons(run, record);
      const current = nodes.map(({ container }) => container).filter((each) => !isSetAside(each));
      await removeContainers(provider, [...current, ...setAside], run);
      await removeOwned(provider, { cluster: cluster.name, network: nodes[0]?.network.name }, run);
      await discardPruned(provider, cluster.name, run);
      return names;
    },
  );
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
