// This is `kubeadm init` in two runs: the phases that need no API server, and then those that do. Between them, the
// cluster's first objects are written. Neither run installs kube-proxy or CoreDNS.
import { race } from "../../../../base/concurrency.ts";
import { ignoring, KindredError } from "../../../../base/errors.ts";
import { formatSeconds, poll, withDeadline } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import type { Members } from "../../../cluster/members.ts";
import type { Context } from "../../../context/context.ts";
import { type ClusterApi, connectApi } from "../../../kubernetes/api.ts";
import { watchForCrashLoops } from "../../../node/crash-loops.ts";
import { initWithout, runPhase } from "../../../node/kubeadm.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { serviceErrors } from "../../../node/services.ts";
import { checkBalancerRuns } from "../../../provision/api-balancer.ts";
import { endFirstBoot, phasesNeedingTheApi } from "./first-boot.ts";

const UP_TO_KUBELET = ["preflight", "certs", "kubeconfig", "etcd", "control-plane", "kubelet-start"];
/** A run that skips the addons would record them as disabled in the cluster's config, so that is uploaded by itself. */
const UPLOAD = "upload-config/kubeadm";
const LEFT_OUT = ["addon", UPLOAD];

/** With these Kubernetes itself does not come up, so kubeadm in one piece would only fail again, and later. */
const KUBERNETES_FAILURES = [
  "CONTROL_PLANE_FAILED",
  "KUBELET_FAILED",
  "PODS_FAILED",
  "CONTAINERD_FAILED",
] as const;

const API_TIMEOUT_MS = 240_000;
const POLL_MS = 50;
/** A kubelet that has found no API server for this long has backed off for longer than its restart takes. */
const KUBELET_BACKED_OFF_MS = 10_000;

/**
 * Starts the kubelet with the control plane's manifests, and tells whether `finishInit` must follow. It need not if
 * the first phases did not work by themselves, and kubeadm has run in one piece.
 */
export async function beginInit(work: Work, node: PreparedNode): Promise<boolean> {
  if (await endFirstBoot(work, node)) return true;
  return work.step("Running kubeadm", async (work) => {
    const isBegun = await work.optional(
      "first-phases",
      (work) => initWithout(work, node, phasesNeedingTheApi(node)).then(() => true),
      { fatalCodes: KUBERNETES_FAILURES },
    );
    if (isBegun) return true;
    await initWithout(work, node, LEFT_OUT);
    await runPhase(work, node, UPLOAD);
    return false;
  });
}

/** Resolves at the API server's first answer. It takes writes from then on, about a second before it is ready. */
export function awaitApiServer(context: Context, node: PreparedNode, members: Members): Promise<ClusterApi> {
  return context.step("Starting control-plane", async (context) => {
    const { signal } = context;
    const kubeletStarted = performance.now();
    // From 1.29, admin.conf has no rights until a later phase grants them.
    const superAdmin = await node.handle
      .readFile("/etc/kubernetes/super-admin.conf", context)
      .catch(ignoring("NOT_FOUND"));
    const api = await connectApi(members, { signal, kubeconfig: superAdmin?.toString(), isStarting: true });
    await awaitEndpoint(context, node, { api, path: "/livez/ping" });

    if (members.balancer) await checkBalancerRuns(context, members.balancer);
    // A balancer turns the kubelet away, where the API server alone keeps it on the line until it can answer.
    if (members.balancer || performance.now() - kubeletStarted > KUBELET_BACKED_OFF_MS)
      await node.handle.run({ argv: ["systemctl", "restart", "kubelet"] }, context);
    return api;
  });
}

export function awaitApiReady(work: Work, node: PreparedNode, api: ClusterApi): Promise<void> {
  return awaitEndpoint(work, node, { api, path: "/readyz" });
}

/** Runs whatever else this version of kubeadm does. */
export function finishInit(work: Work, node: PreparedNode): Promise<void> {
  // It points kubelet.conf at the rotated certificate. The running kubelet already uses that, so needs no restart.
  return work.step("Configuring control-plane", async (work) => {
    await initWithout(work, node, [...UP_TO_KUBELET, ...LEFT_OUT], { withoutSystemd: true });
    await runPhase(work, node, UPLOAD);
  });
}

async function awaitEndpoint(
  work: Work,
  { handle }: PreparedNode,
  { api, path }: { readonly api: ClusterApi; readonly path: string },
): Promise<void> {
  const answered = (signal: AbortSignal): Promise<unknown> =>
    poll(() => api.request({ path }, { signal }).catch(ignoring("API_UNREACHABLE", "API_ERROR")), {
      signal,
      intervalMs: POLL_MS,
    });
  const crashed = (signal: AbortSignal): Promise<never> => watchForCrashLoops(handle, { signal });
  const expired = async (): Promise<Error> => {
    const summary = `the API server in node "${handle.name}" was not ready within ${formatSeconds(API_TIMEOUT_MS)}`;
    const errors = await serviceErrors(handle, "kubelet", work);
    return new KindredError("CONTROL_PLANE_FAILED", `${summary}. The kubelet last said:\n${errors}`, {
      remedy: "Run `kindred doctor`, and look in the nodes' logs.",
    });
  };
  await withDeadline((signal) => race([answered, crashed], { signal }), {
    signal: work.signal,
    timeoutMs: API_TIMEOUT_MS,
    expired,
  });
}
