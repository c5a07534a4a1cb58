import { ignoring } from "../../../base/errors.ts";
import {
  addPodRoutes,
  configureCni,
  firstPodCidrs,
  type PodRoutes,
  writeCniConfig,
} from "../../../lifecycle/speedups/kindnet.ts";
import { bridgeApiService } from "../../../lifecycle/speedups/service-bridge.ts";
import { unpackControlPlane, unpackImages } from "../../../lifecycle/speedups/unpack.ts";
import { mapConcurrently, race } from "../../../base/steps/concurrency.ts";
import type { Step, StepContext } from "../../../base/steps/runner.ts";
import { poll, sleep } from "../../../base/steps/wait.ts";
import { type Creation, membersSoFar, nodesOf } from "../creation.ts";
import { STARTUP_CONFIG_ACCESS } from "./startup-config-access.ts";
import { liftNotReadyTaint } from "../../../parts/kubernetes/taints.ts";

/** How long after the last join to go on waiting for pod CIDRs, which a user's patch may have turned off. */
const POD_CIDR_PATIENCE_MS = 5000;

const AWAIT_API_SERVER = ["timeout", "4", "sh", "-c", "until pgrep -x kube-apiserver; do sleep 0.1; done"];

/** After this, the join itself waits, and explains any failure. */
const SIGNATURE_PATIENCE_MS = 20_000;

/** Steps that only save time: without them the cluster would be usable all the same, but later. */
export function headStartSteps(creation: Creation): Step[] {
  const { networking, nodes } = creation.config.cluster;
  let firstRoutes: PodRoutes | undefined;
  const joined = new AbortController();
  const steps: Step[] = [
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
      needs: ["kubeadm-init"],
      before: ["join-control-planes"],
      run: ({ signal }) => creation.api.value.apply(STARTUP_CONFIG_ACCESS, { signal }),
    },
    {
      id: "lift-not-ready-taint",
      needs: ["kubeadm-init"],
      run: (context) => liftNotReadyTaint(creation.api.value, creation.first.value.handle.name, context),
    },
    {
      id: "join-token",
      needs: ["control-plane"],
      before: ["join-control-planes", "join-workers"],
      skip: nodes.length === 1,
      run: (context) => awaitSignedClusterInfo(creation, context),
    },
    { id: "note-joined", needs: ["nodes"], run: () => joined.abort() },
    {
      id: "pod-network",
      title: "Connecting the pod network",
      needs: ["kubeadm-init", "prepare-other-nodes", "first-pod-network"],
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
  return steps.map((step) => ({ ...step, optional: true }));
}

/** A join that comes before the controller manager has signed the token's discovery data sleeps for 5 s. */
async function awaitSignedClusterInfo({ api }: Creation, { signal }: StepContext): Promise<void> {
  const deadline = performance.now() + SIGNATURE_PATIENCE_MS;
  const path = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
  const isSigned = async (): Promise<boolean> => {
    const info = await api.value.request({ path }, { signal }).catch(ignoring("NOT_FOUND", "API_ERROR"));
    const { data = {} } = (info ?? {}) as { data?: object };
    return Object.keys(data).some((key) => key.startsWith("jws-")) || performance.now() > deadline;
  };
  await poll(isSigned, { signal, intervalMs: 100 });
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
