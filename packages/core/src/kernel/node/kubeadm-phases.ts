import type { Reporting } from "../../base/events.ts";
import { skippedPhases, skips } from "./kubeadm-settings.ts";
import { type KubeadmOptions, runKubeadm } from "./kubeadm.ts";
import type { PreparedNode } from "./prepared.ts";

/** Runs one phase of `kubeadm init`, unless the config skips it. */
export async function runPhase(node: PreparedNode, phase: string, options: KubeadmOptions): Promise<void> {
  if (skips(node, phase)) return;
  const words = phase.includes("/") ? phase.split("/") : [phase, "all"];
  await runKubeadm(node.handle, ["init", "phase", ...words], options);
}

/** Runs `kubeadm init`, less the given phases and those that the config skips. */
export async function initWithout(
  node: PreparedNode,
  phases: readonly string[],
  options: Reporting,
): Promise<void> {
  // The flag replaces the config's list, so it must repeat it.
  const skipped = [...new Set([...skippedPhases(node), ...phases])];
  const flags = phases.length === 0 ? [] : [`--skip-phases=${skipped.join(",")}`];
  await runKubeadm(node.handle, ["init", "--skip-token-print", ...flags], options);
}
