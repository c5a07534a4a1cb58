import { checkBalancerRuns } from "../balancer/provision.ts";
import { ignoring, KindredError } from "../errors.ts";
import { isAtLeast } from "../kubeadm/version.ts";
import { type ClusterApi, connectApi } from "../kubernetes/api.ts";
import { skippedPhases, skips } from "../node/documents.ts";
import { type KubeadmOptions, runKubeadm } from "../node/kubeadm.ts";
import type { PreparedNode, ProvisionOptions } from "../node/provision.ts";
import { serviceErrors } from "../node/services.ts";
import { watchForCrashLoops } from "../node/watchdog.ts";
import { mapConcurrently, race } from "../steps/concurrency.ts";
import { formatSeconds, poll, withDeadline } from "../steps/wait.ts";
import { type Creation, membersSoFar } from "./creation.ts";
import { placeServiceAccountKey } from "./service-account-key.ts";
import { liftNotReadyTaint } from "./taints.ts";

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

const API_TIMEOUT_MS = 240_000;
const POLL_MS = 100;
/** A kubelet that has found no API server for this long has backed off for longer than its restart takes. */
const KUBELET_PATIENCE_MS = 10_000;

/** Resolves once the API server takes writes, with the other components on their way. */
export async function startControlPlane(creation: Creation, options: ProvisionOptions): Promise<ClusterApi> {
  const node = creation.first.value;
  await placeServiceAccountKey(node, await creation.serviceAccountKey, options);
  await initWithout(
    node,
    [CONTROLLER_MANAGER, SCHEDULER, ...NEEDING_THE_API, FINALIZE_KUBELET, "addon"],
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
  await liftNotReadyTaint(api, node.handle.name, options);
  return api;
}

/** Runs whatever else this version of kubeadm does, but for its addons. */
export function finishControlPlane(node: PreparedNode, options: ProvisionOptions): Promise<void> {
  return initWithout(node, [...UP_TO_KUBELET, FINALIZE_KUBELET, "addon"], options);
}

/** Runs one phase, unless the config skips it. */
export async function runPhase(node: PreparedNode, phase: string, options: KubeadmOptions): Promise<void> {
  if (skips(node, phase)) return;
  const words = phase.includes("/") ? phase.split("/") : [phase, "all"];
  await runKubeadm(node.handle, ["init", "phase", ...words], options);
}

async function initWithout(
  node: PreparedNode,
  phases: readonly string[],
  options: ProvisionOptions,
): Promise<void> {
  // The flag replaces the config's list, so it must repeat it.
  const joinHint = isAtLeast(node.version, 26) ? ["show-join-command"] : [];
  const skipped = [...new Set([...skippedPhases(node), ...phases, ...joinHint])].join(",");
  await runKubeadm(node.handle, ["init", "--skip-token-print", `--skip-phases=${skipped}`], options);
}

async function awaitEndpoint(
  { handle }: PreparedNode,
  { api, path }: { readonly api: ClusterApi; readonly path: string },
  options: ProvisionOptions,
): Promise<void> {
  const answered = (signal: AbortSignal): Promise<unknown> =>
    poll(() => api.request({ path }, { signal }).catch(ignoring("API_UNREACHABLE", "API_ERROR")), {
      signal,
      intervalMs: POLL_MS,
    });
  const crashed = (signal: AbortSignal): Promise<never> => watchForCrashLoops(handle, { signal });
  const timedOut = new Error("timed out");
  try {
    await withDeadline((signal) => race([answered, crashed], { signal }), {
      ...options,
      timeoutMs: API_TIMEOUT_MS,
      expired: () => timedOut,
    });
  } catch (error) {
    if (error !== timedOut) throw error;
    const summary = `the API server in node "${handle.name}" was not ready within ${formatSeconds(API_TIMEOUT_MS)}`;
    const errors = await serviceErrors(handle, "kubelet", options);
    throw new KindredError("CONTROL_PLANE_FAILED", `${summary}. The kubelet last said:\n${errors}`, {
      remedy: "Run `kindred doctor`, and look in the nodes' logs.",
    });
  }
}
