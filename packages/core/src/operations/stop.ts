import { KindredError } from "../base/errors.ts";
import { mapConcurrently } from "../base/steps/concurrency.ts";
import type { Step } from "../base/steps/runner.ts";
import { within } from "../base/steps/wait.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import type { StopOptions } from "../contract/operations.ts";
import type { Provider } from "../contract/provider/index.ts";
import type { Scope } from "../contract/scope.ts";
import type { Call } from "../lifecycle/frame/call.ts";
import { runOperation } from "../lifecycle/frame/run.ts";
import { listPublishers } from "../lifecycle/ports/publishers.ts";
import { type HookScope, runHooks, warnOfMissingAddons } from "../parts/addon-hooks.ts";
import { findMembers, requireMember } from "../parts/cluster/members.ts";
import { recordIfReadable } from "../parts/cluster/record.ts";
import type { NodeHandle } from "../parts/node/handle.ts";
import { END_RUNC_AND_THAW } from "../parts/node/quiesce.ts";

const DEFAULT_GRACE_MS = 3000;
const PREPARATION_MS = 3000;

// These two hold no state, yet linger for many seconds to drain clients that are going down with them.
// The kubelet would start them again. It is only signalled, so it comes back if the stop is cut short.
// On cgroup v1, a container that was just starting may be left frozen, and the node could then never stop.
const END_LINGERERS = `systemctl kill kubelet
crictl ps --quiet --label io.kubernetes.pod.namespace=kube-system --name '^(kube-apiserver|coredns)$' |
  xargs -r -n 1 -P 0 ctr --namespace k8s.io tasks kill --signal SIGKILL
if [ -d /sys/fs/cgroup/freezer ]; then
  for _ in 1 2 3 4 5; do pgrep -x runc || break; sleep 0.1; done
  ${END_RUNC_AND_THAW}
fi`;

export async function stopCluster(cluster: ClusterAccess, scope: Scope, options: StopOptions): Promise<void> {
  const graceSeconds = graceSecondsOf(options);
  await runOperation({ command: "stop cluster", scope, cluster, options }, async (call) => {
    const { containers } = await findMembers(call.provider, cluster.name, call);
    const record = await recordIfReadable(containers, call);
    const running = containers.filter(({ container }) => container.running);
    const steps: Step[] = [
      { id: "addons", run: (context) => record && stopAddons({ ...call, ...context, record }) },
      { id: "ports", run: (context) => closePorts({ ...call, ...context }) },
      {
        id: "stop-nodes",
        title: "Stopping nodes",
        skip: running.length === 0,
        run: (context) =>
          mapConcurrently(
            running,
            (node, signal) => stopNode(call.provider, node, { signal, graceSeconds }),
            context,
          ),
      },
    ];
    return { steps, oneAtATime: true };
  });
}

export async function stopOneNode(
  cluster: ClusterAccess,
  scope: Scope,
  options: StopOptions & { readonly name: string },
): Promise<void> {
  const graceSeconds = graceSecondsOf(options);
  await runOperation({ command: "stop node", scope, cluster, options }, async (call) => {
    const members = await findMembers(call.provider, cluster.name, call);
    const node = await requireMember(cluster.name, members, { ...call, name: options.name });
    const stop: Step = {
      id: "stop-node",
      title: `Stopping node ${node.name}`,
      skip: !node.container.running,
      run: ({ signal }) => stopNode(call.provider, node, { signal, graceSeconds }),
    };
    return { steps: [stop] };
  });
}

function graceSecondsOf({ graceMs = DEFAULT_GRACE_MS }: StopOptions): number {
  if (Number.isFinite(graceMs) && graceMs >= 0) return Math.ceil(graceMs / 1000);
  throw new KindredError("INVALID_ARGUMENT", `graceMs must be 0 or more, not ${graceMs}`);
}

/** A stopped cluster holds no host port. */
async function closePorts(call: Call): Promise<void> {
  await mapConcurrently(
    await listPublishers(call),
    ({ container }, signal) => call.provider.containers.stop(container.id, { signal, graceSeconds: 0 }),
    call,
  );
}

function stopAddons(hookScope: HookScope): Promise<void> {
  warnOfMissingAddons(hookScope);
  return runHooks(hookScope, (addon, context) => addon.stop?.(context), { couldNot: "stop" });
}

async function stopNode(
  provider: Provider,
  node: NodeHandle,
  options: { readonly signal: AbortSignal; readonly graceSeconds: number },
): Promise<void> {
  const { id } = node.container;
  if (node.role === "external-load-balancer")
    return provider.containers.stop(id, { ...options, graceSeconds: 0 });
  // Only a shortcut, so a node that is stuck or still booting is stopped without it.
  const endLingerers = (signal: AbortSignal): Promise<unknown> =>
    node.exec({ argv: ["sh", "-c", END_LINGERERS] }, { signal }).catch(() => undefined);
  await within(PREPARATION_MS, endLingerers, options);
  await provider.containers.stop(id, options);
}
