import { findMembers } from "../parts/cluster/members.ts";
import { readRecord } from "../parts/cluster/record.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import { KindredError } from "../base/errors.ts";
import { emitterOf } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { NodeHandle } from "../parts/node/handle.ts";
import type { Provider } from "../contract/provider/index.ts";
import { mapConcurrently, race } from "../base/steps/concurrency.ts";
import { runSteps } from "../base/steps/runner.ts";
import { sleep } from "../base/steps/wait.ts";
import { stopAddons } from "../lifecycle/resume/addons.ts";
import type { StopOptions } from "../library/power.ts";

const DEFAULT_GRACE_MS = 3000;
const PREPARATION_MS = 3000;

// These two hold no state, yet linger for many seconds to drain clients that are going down with them.
// The kubelet would start them again. It is only signalled, so it comes back if the stop is cut short.
const END_LINGERERS = `systemctl kill kubelet
crictl ps --quiet --label io.kubernetes.pod.namespace=kube-system --name '^(kube-apiserver|coredns)$' |
  xargs -r -n 1 -P 0 ctr --namespace k8s.io tasks kill --signal SIGKILL`;

export async function stopCluster(cluster: ClusterAccess, scope: Scope, options: StopOptions): Promise<void> {
  const { signal, graceMs = DEFAULT_GRACE_MS } = options;
  if (!Number.isFinite(graceMs) || graceMs < 0) {
    throw new KindredError("INVALID_ARGUMENT", `graceMs must be 0 or more, not ${graceMs}`);
  }
  const emit = emitterOf(options);
  const provider = await scope.provider(options);
  const { controlPlane, nodes, balancer } = await findMembers(provider, cluster.name, { signal });
  // Whatever state a cluster is in, it must be possible to stop it.
  const record = await readRecord(controlPlane, { signal }).catch(() => undefined);
  if (record) await stopAddons(scope.addons, { cluster, provider, record, signal, emit });

  const running = [...nodes, ...(balancer ? [balancer] : [])].filter((node) => node.running);
  const graceSeconds = Math.ceil(graceMs / 1000);
  await runSteps(
    [
      {
        id: "stop-nodes",
        title: "Stopping nodes",
        skip: running.length === 0,
        run: (context) =>
          mapConcurrently(
            running,
            (node, signal) => stopNode(provider, node, { signal, graceSeconds }),
            context,
          ),
      },
    ],
    { signal, emit },
  );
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
  await race<unknown>(
    [
      (signal) => node.exec({ argv: ["sh", "-c", END_LINGERERS] }, { signal }).catch(() => undefined),
      (signal) => sleep(PREPARATION_MS, { signal }),
    ],
    options,
  );
  await provider.containers.stop(id, options);
}
