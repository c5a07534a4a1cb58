import {
  addPodRoutes,
  configureCni,
  firstPodCidrs,
  type PodRoutes,
  writeCniConfig,
} from "../node/kindnet.ts";
import { unpackControlPlane, unpackImages } from "../node/unpack.ts";
import { bridgeApiService } from "../node/service-bridge.ts";
import { mapConcurrently, race } from "../steps/concurrency.ts";
import type { Step } from "../steps/runner.ts";
import { sleep } from "../steps/wait.ts";
import { type Creation, membersSoFar, nodesOf } from "./creation.ts";
import { STARTUP_CONFIG_ACCESS } from "./startup-config-access.ts";

/** How long after the last join to go on waiting for pod CIDRs, which a user's patch may have turned off. */
const POD_CIDR_PATIENCE_MS = 5000;

const AWAIT_API_SERVER = ["timeout", "4", "sh", "-c", "until pgrep -x kube-apiserver; do sleep 0.1; done"];

/** Steps that only save time: without them the cluster would be usable all the same, but later. */
export function headStartSteps(creation: Creation): Step[] {
  const { networking } = creation.config.cluster;
  let firstRoutes: PodRoutes | undefined;
  const joined = new AbortController();
  return [
    {
      id: "unpack-control-plane",
      needs: ["prepare-first-node"],
      run: ({ signal }) => unpackControlPlane(creation.first.value.handle, { signal }),
    },
    {
      // Until the API server's process starts, a small machine has no core to spare. For a while after, it has.
      id: "lull",
      needs: ["unpack-control-plane", "balancer"],
      run: ({ signal }) => creation.first.value.handle.exec({ argv: AWAIT_API_SERVER }, { signal }),
    },
    {
      id: "unpack-first-node",
      needs: ["lull"],
      run: ({ signal }) => unpackImages(creation.first.value.handle, { signal, isFirst: true }),
    },
    {
      id: "unpack-other-nodes",
      needs: ["lull", "prepare-other-nodes"],
      run: ({ signal }) =>
        mapConcurrently(
          creation.others,
          ({ handle }, signal) => unpackImages(handle, { signal, isFirst: false }),
          {
            signal,
            limit: 2,
          },
        ),
    },
    {
      id: "first-pod-network",
      needs: ["lull"],
      skip: networking.disableDefaultCNI,
      async run({ signal }) {
        const { value: first } = creation.first;
        const podCidrs = usesKindnet(creation) ? firstPodCidrs(first) : undefined;
        if (podCidrs) firstRoutes = await writeCniConfig(first.handle, podCidrs, { signal });
      },
    },
    {
      id: "bridge-api-service",
      needs: ["lull", "prepare-other-nodes"],
      skip: networking.disableDefaultCNI,
      run: ({ signal }) => {
        const target = { members: membersSoFar(creation), serviceSubnet: networking.serviceSubnet };
        return mapConcurrently(
          nodesOf(creation),
          (node, signal) => bridgeApiService(node, target, { signal }),
          { signal },
        );
      },
    },
    {
      id: "startup-config-access",
      needs: ["api-server"],
      run: ({ signal }) => creation.api.value.apply(STARTUP_CONFIG_ACCESS, { signal }),
    },
    { id: "note-joined", needs: ["nodes"], run: () => joined.abort() },
    {
      id: "pod-network",
      title: "Connecting the pod network",
      needs: ["api-server", "prepare-other-nodes", "first-pod-network"],
      skip: networking.disableDefaultCNI,
      run: (context) =>
        race(
          [
            (signal) => connectPods(creation, firstRoutes, signal),
            async (signal) => {
              await sleep(Infinity, { signal: AbortSignal.any([signal, joined.signal]) }).catch(
                () => undefined,
              );
              await sleep(POD_CIDR_PATIENCE_MS, { signal });
            },
          ],
          context,
        ),
    },
  ];
}

function usesKindnet({ first }: Creation): boolean {
  return first.value.imageFiles.get("manifests/default-cni.yaml")?.includes("kindnetd") ?? false;
}

async function connectPods(
  creation: Creation,
  known: PodRoutes | undefined,
  signal: AbortSignal,
): Promise<void> {
  if (!usesKindnet(creation)) return;
  const nodes = nodesOf(creation);
  const routes = await mapConcurrently(
    nodes,
    async (node, signal) =>
      node === known?.node ? known : configureCni(creation.api.value, node, { signal }),
    { signal },
  );
  await mapConcurrently(nodes, (node, signal) => addPodRoutes(node, routes, { signal }), { signal });
}
