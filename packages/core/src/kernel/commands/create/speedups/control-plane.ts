import { ignoring, KindredError } from "../../../../base/errors.ts";
import type { Reporting } from "../../../../base/events.ts";
import { mapConcurrently, race } from "../../../../base/concurrency.ts";
import { formatSeconds, poll, withDeadline } from "../../../../base/wait.ts";
import { checkBalancerRuns } from "../../../provision/balancer.ts";
import { type ClusterApi, connectApi } from "../../../kubernetes/api.ts";
import { watchForCrashLoops } from "../../../node/crash-loops.ts";
import { initWithout, runPhase } from "../../../node/kubeadm-phases.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { serviceErrors } from "../../../node/services.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import { type Creation, membersSoFar } from "../creation.ts";

// This is `kubeadm init`, phase by phase. In one run, it starts everything at once; the kubelet, scheduler
// and controller manager then find no API server, and back off for up to ten seconds each. Here each
// starts when the API server can serve it.

const UP_TO_KUBELET = ["preflight", "certs", "kubeconfig", "etcd", "control-plane", "kubelet-start"];
const NEEDING_THE_API = [
  "wait-control-plane",
  "upload-config",
  "upload-certs",
  "mark-control-plane",
  "bootstrap-token",
];
const CONTROLLER_MANAGER = "control-plane/controller-manager";
const SCHEDULER = "control-plane/scheduler";
const FINALIZE_KUBELET = "kubelet-finalize";
export const PROXY_PHASE = "addon/kube-proxy";
export const DNS_PHASE = "addon/coredns";

const API_TIMEOUT_MS = 240_000;
const POLL_MS = 100;
/** A kubelet that has found no API server for this long has backed off for longer than its restart takes. */
const KUBELET_PATIENCE_MS = 10_000;

/** Resolves once the API server takes writes, with the other components on their way. */
export async function startControlPlane(creation: Creation, options: Reporting): Promise<ClusterApi> {
  const node = creation.first.value;
  // kubeadm refuses to run this phase, new in 1.26, without those that come before it.
  const joinHint = isAtLeast(node.version, 26) ? ["show-join-command"] : [];
  await initWithout(
    node,
    [CONTROLLER_MANAGER, SCHEDULER, ...NEEDING_THE_API, FINALIZE_KUBELET, "addon", ...joinHint],
    options,
  );

  // From 1.29, admin.conf has no rights until a later phase grants them.
  const superAdmin = await node.handle
    .readFile("/etc/kubernetes/super-admin.conf", options)
    .catch(ignoring("NOT_FOUND"));
  const api = await connectApi(membersSoFar(creation), {
    ...options,
    kubeconfig: superAdmin?.toString(),
    isStarting: true,
  });

  const kubeletStarted = performance.now();
  await awaitEndpoint(node, { api, path: "/livez/ping" }, options);
  // A balancer turns the kubelet away, where the API server alone keeps it on the line until it can answer.
  const hasBackedOff = creation.balancer.isSet || performance.now() - kubeletStarted > KUBELET_PATIENCE_MS;
  if (creation.balancer.isSet) await checkBalancerRuns(creation.provider, creation.balancer.value, options);
  const { emit } = options;
  await mapConcurrently(
    [CONTROLLER_MANAGER, SCHEDULER],
    (phase, signal) => runPhase(node, phase, { signal, emit }),
    options,
  );
  // This points kubelet.conf at the rotated certificate, which the running kubelet already uses.
  if (!hasBackedOff) await runPhase(node, FINALIZE_KUBELET, { ...options, withoutSystemd: true });

  await awaitEndpoint(node, { api, path: "/readyz" }, options);
  if (hasBackedOff) await runPhase(node, FINALIZE_KUBELET, options);
  return api;
}

/** Runs whatever else this version of kubeadm does, but for kube-proxy and CoreDNS. */
export function finishControlPlane(node: PreparedNode, options: Reporting): Promise<void> {
  return initWithout(node, [...UP_TO_KUBELET, FINALIZE_KUBELET, PROXY_PHASE, DNS_PHASE], options);
}

async function awaitEndpoint(
  { handle }: PreparedNode,
  { api, path }: { readonly api: ClusterApi; readonly path: string },
  options: Reporting,
): Promise<void> {
  const answered = (signal: AbortSignal): Promise<unknown> =>
    poll(() => api.request({ path }, { signal }).catch(ignoring("API_UNREACHABLE", "API_ERROR")), {
      signal,
      intervalMs: POLL_MS,
    });
  const crashed = (signal: AbortSignal): Promise<never> => watchForCrashLoops(handle, { signal });
  const expired = async (): Promise<Error> => {
    const summary = `the API server in node "${handle.name}" was not ready within ${formatSeconds(API_TIMEOUT_MS)}`;
    const errors = await serviceErrors(handle, "kubelet", options);
    return new KindredError("CONTROL_PLANE_FAILED", `${summary}. The kubelet last said:\n${errors}`, {
      remedy: "Run `kindred doctor`, and look in the nodes' logs.",
    });
  };
  await withDeadline((signal) => race([answered, crashed], { signal }), {
    ...options,
    timeoutMs: API_TIMEOUT_MS,
    expired,
  });
}
