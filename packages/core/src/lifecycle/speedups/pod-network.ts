import type { KubernetesApi, Node } from "../../contract/cluster.ts";
import { ignoring } from "../../base/errors.ts";
import { KINDNET_PATH } from "../../parts/kubernetes/readiness.ts";
import { addPodRoutes, configureCni } from "./kindnet.ts";
import type { Cancel } from "../../contract/provider/index.ts";
import { mapConcurrently, race } from "../../base/steps/concurrency.ts";
import { sleep } from "../../base/steps/wait.ts";

/** A user's patch may have turned pod CIDRs off. */
const POD_CIDR_PATIENCE_MS = 5000;
const NODES_AT_ONCE = 8;

/** Left to kindnet, a new node is Ready up to ten seconds before the others have a route to its pods. */
export async function connectPods(
  api: KubernetesApi,
  { node, others }: { readonly node: Node; readonly others: readonly Node[] },
  { signal }: Cancel,
): Promise<void> {
  const kindnet = await api.request({ path: KINDNET_PATH }, { signal }).catch(ignoring("NOT_FOUND"));
  if (!kindnet) return;
  const giveUp = (signal: AbortSignal): Promise<undefined> =>
    sleep(POD_CIDR_PATIENCE_MS, { signal }).then(() => undefined);
  const own = await race([(signal) => configureCni(api, node, { signal }), giveUp], { signal });
  if (!own) return;

  const theirs = await mapConcurrently(
    others.filter(({ running }) => running),
    async (other, signal) => {
      await addPodRoutes(other, [own], { signal });
      const reply = api
        .request({ path: `/api/v1/nodes/${other.name}` }, { signal })
        .catch(ignoring("NOT_FOUND"));
      const object = (await reply) as { spec: { podCIDRs?: string[] } } | undefined;
      return { node: other, podCidrs: object?.spec.podCIDRs ?? [] };
    },
    { signal, limit: NODES_AT_ONCE },
  );
  await addPodRoutes(node, theirs, { signal });
}
