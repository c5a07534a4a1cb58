// This is `kubeadm init`, phase by phase. In one run, it starts everything at once; the kubelet, scheduler
// and controller manager then find no API server, and back off for up to ten seconds each. Here each
// starts when the API server can serve it.
import { race } from "../../../../base/concurrency.ts";
import { ignoring, KindredError } from "../../../../base/errors.ts";
import { formatSeconds, poll, withDeadline } from "../../../../base/wait.ts";
import type { Work } from "../../../../base/work.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import type { Members } from "../../../cluster/members.ts";
import type { Context } from "../../../context/context.ts";
import { type ClusterApi, connectApi } from "../../../kubernetes/api.ts";
import { watchForCrashLoops } from "../../../node/crash-loops.ts";
import { initWithout, runPhase } from "../../../node/kubeadm.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { serviceErrors } from "../../../node/services.ts";
import { checkBalancerRuns } from "../../../provision/api-balancer.ts";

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
const PROXY_PHASE = "addon/kube-proxy";
export const DNS_PHASE = "addon/coredns";

/** With these Kubernetes itself does not come up, so the plain way would only fail again, and later. */
const KUBERNETES_FAILURES = [
  "CONTROL_PLANE_FAILED",
  "KUBELET_FAILED",
  "PODS_FAILED",
  "CONTAINERD_FAILED",
  "BALANCER_FAILED",
] as const;

const API_TIMEOUT_MS = 240_000;
const POLL_MS = 100;
/** A kubelet that has found no API server for this long has backed off for longer than its restart takes. */
const KUBELET_BACKED_OFF_MS = 10_000;

/**
 * Resolves once the API server takes writes, and the later phases are then all required. If it resolves with
 * `undefined`, the phases did not work, and kubeadm must run in one piece.
 */
export function startApiServer(
  context: Context,
  node: PreparedNode,
  members: Members,
): Promise<ClusterApi | undefined> {
  return context.optional(
    "api-server",
    (context) => context.step("Starting control-plane", (context) => runFirstPhases(context, node, members)),
    { fatalCodes: KUBERNETES_FAILURES },
  );
}

async function runFirstPhases(context: Context, node: PreparedNode, members: Members): Promise<ClusterApi> {
  const { signal } = context;
  // kubeadm refuses to run this phase, new in 1.26, without those that come before it.
  const joinHint = isAtLeast(node.version, 26) ? ["show-join-command"] : [];
  const later = [CONTROLLER_MANAGER, SCHEDULER, ...NEEDING_THE_API, FINALIZE_KUBELET, "addon", ...joinHint];
  await initWithout(context, node, later);

  // From 1.29, admin.conf has no rights until a later phase grants them.
  const superAdmin = await node.handle
    .readFile("/etc/kubernetes/super-admin.conf", context)
    .catch(ignoring("NOT_FOUND"));
  const api = await connectApi(members, { signal, kubeconfig: superAdmin?.toString(), isStarting: true });

  const kubeletStarted = performance.now();
  await awaitEndpoint(context, node, { api, path: "/livez/ping" });
  // A balancer turns the kubelet away, where the API server alone keeps it on the line until it can answer.
  const hasBackedOff =
    members.balancer !== undefined || performance.now() - kubeletStarted > KUBELET_BACKED_OFF_MS;
  if (members.balancer) await checkBalancerRuns(context, members.balancer);
  await context.map([CONTROLLER_MANAGER, SCHEDULER], (phase, context) => runPhase(context, node, phase));
  // This points kubelet.conf at the rotated certificate, which the running kubelet already uses.
  if (!hasBackedOff) await runPhase(context, node, FINALIZE_KUBELET, { withoutSystemd: true });

  await awaitEndpoint(context, node, { api, path: "/readyz" });
  if (hasBackedOff) await runPhase(context, node, FINALIZE_KUBELET);
  return api;
}

/** Runs whatever else this version of kubeadm does, but for kube-proxy and CoreDNS. */
export function finishInit(work: Work, node: PreparedNode): Promise<void> {
  return work.step("Configuring control-plane", (work) =>
    initWithout(work, node, [...UP_TO_KUBELET, FINALIZE_KUBELET, PROXY_PHASE, DNS_PHASE]),
  );
}

/** Tries beside `finishInit`, and if that does not work, after it. */
export async function installKubeProxy(
  work: Work,
  node: PreparedNode,
  initFinished: Promise<unknown>,
): Promise<void> {
  const install = (work: Work): Promise<boolean> => runPhase(work, node, PROXY_PHASE).then(() => true);
  // In 1.29 each kubeadm process creates the admins' role binding, and the loser of that race fails.
  if (node.version.minor !== 29 && (await work.optional("early-install-proxy", install))) return;
  await initFinished;
  await install(work);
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
