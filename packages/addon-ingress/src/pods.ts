import type { Cancel, KubernetesApi, Node } from "@kindred/core";
import { CONTROLLER, NAMESPACE } from "./names.ts";

interface ContainerState {
  readonly waiting?: { readonly reason?: string; readonly message?: string };
  readonly terminated?: { readonly exitCode: number; readonly message?: string };
}

export interface Pod {
  readonly metadata: { readonly name: string };
  readonly status: {
    readonly hostIP?: string;
    readonly containerStatuses?: readonly {
      readonly restartCount: number;
      readonly state: ContainerState;
      readonly lastState: ContainerState;
    }[];
  };
}

export const PODS_PATH = `/api/v1/namespaces/${NAMESPACE}/pods`;

/** Traefik's pod on a control plane, once its kubelet has reported it. */
export async function podOn(
  api: KubernetesApi,
  { network }: Node,
  options: Cancel,
): Promise<Pod | undefined> {
  const path = `${PODS_PATH}?labelSelector=app.kubernetes.io/name%3D${CONTROLLER}`;
  const { items } = (await api.request({ path }, options)) as { items: Pod[] };
  return items.find(({ status: { hostIP } }) => hostIP && [network.ipv4, network.ipv6].includes(hostIP));
}

/** Why Traefik does not run, if it does not. */
export function troubleOf(pod: Pod | undefined): string | undefined {
  const [container] = pod?.status.containerStatuses ?? [];
  if (!container) return "its pod has not started";
  const { waiting, terminated } = container.state;
  const exit =
    terminated ?? (waiting?.reason === "CrashLoopBackOff" ? container.lastState.terminated : undefined);
  if (exit)
    return `it exited with status ${exit.exitCode}: ${exit.message?.trim().split("\n").at(-1) ?? "no output"}`;
  return waiting && (waiting.message ?? waiting.reason);
}
