import { ignoring, KindredError } from "@kindred/core/provider";
import { list, comesTrue, type Connection, type Metadata } from "./api.ts";
import { keepNetworkPodsOnRealNodes } from "./daemon-sets.ts";
import type { ClusterFacts } from "./kubeadm.ts";
import {
  CONTROLLER,
  CONTROLLER_LABELS,
  controllerDeployment,
  DEFAULT_IMAGE,
  PERMISSIONS,
} from "./manifests.ts";
import { STAGE_DEFINITION, STAGE_GROUP, STAGES } from "./stages.ts";

interface Deployment {
  readonly spec: { readonly template: { readonly spec: PodSpec } };
}

interface PodSpec {
  readonly containers: readonly { readonly image: string }[];
}

interface Pod {
  readonly metadata: Metadata;
  readonly spec: PodSpec;
  readonly status: {
    readonly containerStatuses?: readonly {
      readonly state: {
        readonly running?: object;
        readonly waiting?: { readonly reason?: string; readonly message?: string };
      };
    }[];
  };
}

export const DEPLOYMENT_PATH = `/apis/apps/v1/namespaces/${CONTROLLER.namespace}/deployments/${CONTROLLER.name}`;
const PODS_PATH = `/api/v1/namespaces/${CONTROLLER.namespace}/pods`;
const POD_QUERY = { labelSelector: `app=${CONTROLLER_LABELS.app}` };
const PULL_FAILURES = ["ErrImagePull", "ImagePullBackOff", "InvalidImageName"];
export const SEE_CONTROLLER_LOG = `See "kubectl -n ${CONTROLLER.namespace} logs deployment/${CONTROLLER.name}".`;

/** Installs the controller unless it is there, so that changes to it and to its stages are kept. */
export async function ensureController(
  connection: Connection,
  facts: ClusterFacts,
  image: string | undefined,
): Promise<void> {
  const { api, signal } = connection;
  const existing = (await api.request({ path: DEPLOYMENT_PATH }, { signal }).catch(ignoring("NOT_FOUND"))) as
    Deployment | undefined;
  const current = existing?.spec.template.spec.containers[0]?.image;
  const wanted = image ?? current ?? DEFAULT_IMAGE;
  if (!existing) await installStages(connection);
  if (wanted !== current) {
    await api.apply([...PERMISSIONS, controllerDeployment(wanted, facts.controlPlaneEndpoint)], { signal });
  }
  await waitUntilRunning(connection, wanted);
  await keepNetworkPodsOnRealNodes(connection);
}

export async function installStages({ api, signal }: Connection): Promise<void> {
  await api.apply([STAGE_DEFINITION], { signal });
  const path = `/apis/${STAGE_GROUP}/v1alpha1`;
  const served = async (): Promise<boolean> =>
    Boolean(await api.request({ path }, { signal }).catch(ignoring("NOT_FOUND")));
  await comesTrue(served, { signal, limitMs: 30_000 });
  await api.apply(STAGES, { signal });
}

async function waitUntilRunning(connection: Connection, image: string): Promise<void> {
  let state = "it has no pod that has been scheduled";
  const running = async (): Promise<boolean> => {
    for await (const { metadata, spec, status } of list<Pod>(connection, PODS_PATH, POD_QUERY)) {
      const [container] = status.containerStatuses ?? [];
      if (metadata.deletionTimestamp || spec.containers[0]?.image !== image || !container) continue;
      if (container.state.running) return true;
      const { reason = "Terminated", message = reason } = container.state.waiting ?? {};
      state = message;
      if (PULL_FAILURES.includes(reason)) throw cannotPull(image, message);
    }
    return false;
  };
  if (await comesTrue(running, { signal: connection.signal, limitMs: 180_000 })) return;
  throw new KindredError("KWOK_UNAVAILABLE", `The kwok controller did not start: ${state}`, {
    remedy: SEE_CONTROLLER_LOG,
  });
}

export function cannotPull(image: string, reason: string): KindredError {
  return new KindredError("KWOK_UNAVAILABLE", `The kwok controller's image cannot be pulled: ${reason}`, {
    remedy: `Run "kindred load docker-image ${image}" and try again, or name a mirror's copy with --image (in a config, simulatedNodes.image).`,
  });
}
