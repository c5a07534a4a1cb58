import { ignoring } from "../../../../base/errors.ts";
import { mapConcurrently } from "../../../../base/concurrency.ts";
import type { Step, StepContext } from "../../../../base/steps/runner.ts";
import { pollFor } from "../../../../base/wait.ts";
import { firstPodCidrs, writeCniConfig } from "../../../speedups/kindnet.ts";
import { connectPods } from "../../../speedups/pod-network.ts";
import { bridgeApiService } from "../../../speedups/service-bridge.ts";
import { unpackControlPlane, unpackImages } from "../../../speedups/unpack.ts";
import { type Creation, membersSoFar, nodesOf } from "../creation.ts";
import { phasedInitSteps } from "./phased-init.ts";
import { rsaKeySteps } from "./rsa-keys.ts";
import { STARTUP_CONFIG_ACCESS } from "./startup-config-access.ts";

const AWAIT_API_SERVER = ["timeout", "4", "sh", "-c", "until pgrep -x kube-apiserver; do sleep 0.1; done"];

/** After this, the join itself waits, and explains any failure. */
const SIGNATURE_PATIENCE_MS = 20_000;

/** All that a create does beyond the plain steps. Without it the cluster would be usable all the same, but later. */
export function speedupSteps(creation: Creation): Step[] {
  const { networking, nodes } = creation.config.cluster;
  let isFirstConnected = false;
  const steps: Step[] = [
    {
      id: "unpack-control-plane",
      needs: ["prepare-first-node"],
      run: ({ signal }) => unpackControlPlane(creation.first.value.handle, { signal }),
    },
    {
      // Until the API server's process starts, a small machine has no core to spare. For a while after, it has.
      id: "api-server-launched",
      needs: ["unpack-control-plane", "balancer"],
      run: ({ signal }) => creation.first.value.handle.exec({ argv: AWAIT_API_SERVER }, { signal }),
    },
    {
      id: "unpack-first-node",
      needs: ["api-server-launched"],
      run: ({ signal }) => unpackImages(creation.first.value.handle, { signal, isFirst: true }),
    },
    {
      id: "unpack-other-nodes",
      needs: ["api-server-launched", "prepare-other-nodes"],
      run: ({ signal }) =>
        mapConcurrently(
          creation.others,
          ({ handle }, signal) => unpackImages(handle, { signal, isFirst: false }),
          { signal, limit: 2 },
        ),
    },
    {
      id: "first-pod-network",
      needs: ["api-server-launched"],
      skip: networking.disableDefaultCNI,
      async run({ signal }) {
        const { value: first } = creation.first;
        const podCidrs = shipsKindnet(creation) ? firstPodCidrs(first) : undefined;
        if (!podCidrs) return;
        await writeCniConfig(first.handle, podCidrs, { signal });
        isFirstConnected = true;
      },
    },
    {
      id: "bridge-api-service",
      needs: ["api-server-launched", "prepare-other-nodes"],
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
      id: "join-token",
      needs: ["control-plane"],
      before: ["join-control-planes", "join-workers"],
      skip: nodes.length === 1,
      run: (context) => awaitSignedClusterInfo(creation, context),
    },
    {
      id: "pod-network",
      title: "Connecting the pod network",
      needs: ["kubeadm-init", "prepare-other-nodes", "first-pod-network"],
      skip: () =>
        networking.disableDefaultCNI || !shipsKindnet(creation) || (nodes.length === 1 && isFirstConnected),
      run: (context) =>
        connectPods(
          creation.api.value,
          { added: nodesOf(creation), others: [], haveJoined: () => creation.members.isSet },
          context,
        ),
    },
  ];
  return [
    ...phasedInitSteps(creation),
    ...rsaKeySteps(creation),
    ...steps.map((step) => ({ ...step, optional: true })),
  ];
}

/** A join that comes before the controller manager has signed the token's discovery data sleeps for 5 s. */
async function awaitSignedClusterInfo({ api }: Creation, context: StepContext): Promise<void> {
  const path = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
  const isSigned = async (signal: AbortSignal): Promise<boolean> => {
    const info = await api.value.request({ path }, { signal }).catch(ignoring("NOT_FOUND", "API_ERROR"));
    const { data = {} } = (info ?? {}) as { data?: object };
    return Object.keys(data).some((key) => key.startsWith("jws-"));
  };
  await pollFor(isSigned, { signal: context.signal, timeoutMs: SIGNATURE_PATIENCE_MS, intervalMs: 100 });
}

/** Whether the node image installs kindnet. The API, which `runsKindnet` asks, cannot tell until it is installed. */
function shipsKindnet({ first }: Creation): boolean {
  return first.value.imageFiles.get("manifests/default-cni.yaml")?.includes("kindnetd") ?? false;
}
