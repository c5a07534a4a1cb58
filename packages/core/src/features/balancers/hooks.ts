// The containers that serve LoadBalancer Services. This is not left to the cloud provider's addon, since a
// cloud controller manager can also be run by hand, for a cluster whose config does not name it.
import { poll } from "../../base/wait.ts";
import { OWNER_LABEL, SERVICE_LABEL } from "../../contract/names.ts";
import type { ContainerSummary } from "../../contract/provider/index.ts";
import type { Context, Hooks } from "../../kernel/context/context.ts";

export const balancerHooks: Hooks = {
  checkpointing: async (run) => (await listBalancers(run)).map(({ name }) => name),

  // The manager follows the Services by itself. This makes sure of what is to go, and waits for what is to return.
  async rewound(run, saved) {
    const areAsSaved = async (): Promise<boolean> => {
      const balancers = await listBalancers(run);
      const added = balancers.filter(({ name }) => !saved.includes(name));
      await run.map(added, ({ id }, { signal }) => run.provider.containers.remove(id, { signal }));
      const missing = saved.find((name) => !balancers.some((each) => each.name === name && each.running));
      if (missing) run.progress(`the cloud controller manager to bring back the load balancer ${missing}`);
      return !missing;
    };
    await poll(areAsSaved, { signal: run.signal, intervalMs: 200 });
  },
};

function listBalancers({ provider, cluster, signal }: Context): Promise<ContainerSummary[]> {
  return provider.containers.list({ [OWNER_LABEL]: cluster.name, [SERVICE_LABEL]: "" }, { signal });
}
