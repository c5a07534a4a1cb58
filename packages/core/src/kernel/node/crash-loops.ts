import * as z from "zod";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import { sleep } from "../../base/wait.ts";
import type { Node } from "../../contract/cluster.ts";
import { containerdFailed } from "./containerd.ts";
import { lastErrors, restartCounts, serviceErrors, serviceLog } from "./services.ts";

// A healthy node has nearly finished by the first look, so the watch costs it little.
const FIRST_LOOK_MS = 8000;
const INTERVAL_MS = 4000;
const SERVICE_RESTARTS = 4;
const POD_RESTARTS = 3;
const SANDBOX_FAILURE = /Failed to create sandbox for pod/;
const SANDBOX_FAILURES = 8;
const CONTROL_PLANE = new Set(["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"]);

const exitedContainers = z.object({
  containers: z.array(
    z.object({ id: z.string(), metadata: z.object({ name: z.string(), attempt: z.number() }) }),
  ),
});

/** Rejects as soon as something that kubeadm waits for keeps crashing: kubeadm would wait for minutes. */
export async function watchForCrashLoops(node: Node, options: Cancel): Promise<never> {
  await sleep(FIRST_LOOK_MS, options);
  for (let look = 0; ; look++) {
    await checkServices(node, options);
    // The kubelet's back-off makes it half a minute before a pod has failed often enough.
    if (look >= 5 && node.role === "control-plane") {
      await checkSandboxes(node, options);
      await checkControlPlane(node, options);
    }
    await sleep(INTERVAL_MS, options);
  }
}

async function checkServices(node: Node, options: Cancel): Promise<void> {
  const [containerd = 0, kubelet = 0] = await restartCounts(node, ["containerd", "kubelet"], options);
  if (containerd >= SERVICE_RESTARTS) throw await containerdFailed(node, options);
  if (kubelet < SERVICE_RESTARTS) return;
  const errors = await serviceErrors(node, "kubelet", options);
  throw new KindredError("KUBELET_FAILED", `the kubelet will not start in node "${node.name}":\n${errors}`, {
    remedy: "Check the config's kubelet arguments, feature gates and patches, and run `kindred doctor`.",
  });
}

async function checkSandboxes(node: Node, options: Cancel): Promise<void> {
  const ready = await node.exec({ argv: ["crictl", "pods", "--state", "ready", "--quiet"] }, options);
  if (ready.exitCode !== 0 || ready.stdout.trim() !== "") return;
  const failures = (await serviceLog(node, "kubelet", options))
    .split("\n")
    .filter((line) => SANDBOX_FAILURE.test(line));
  if (failures.length < SANDBOX_FAILURES) return;
  const message = `no pod can start in node "${node.name}":\n${lastErrors(failures.at(-1) ?? "")}`;
  throw new KindredError("PODS_FAILED", message, {
    remedy: "Check the config's containerd patches, and run `kindred doctor`.",
  });
}

async function checkControlPlane(node: Node, options: Cancel): Promise<void> {
  const listing = await node.exec(
    { argv: ["crictl", "ps", "--all", "--state", "exited", "-o", "json"] },
    options,
  );
  if (listing.exitCode !== 0) return;
  const failing = exitedContainers
    .safeParse(JSON.parse(listing.stdout))
    .data?.containers.filter(
      ({ metadata }) => CONTROL_PLANE.has(metadata.name) && metadata.attempt >= POD_RESTARTS,
    )
    // The others fail because etcd or the API server did.
    .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name))[0];
  if (!failing) return;
  const log = await node.exec({ argv: ["crictl", "logs", "--tail", "300", failing.id] }, options);
  const errors = lastErrors(`${log.stdout}\n${log.stderr}`);
  const message = `${failing.metadata.name} keeps failing in node "${node.name}":\n${errors}`;
  throw new KindredError("CONTROL_PLANE_FAILED", message, {
    remedy: "Check the config's feature gates, runtime config and kubeadm patches.",
  });
}
