import type { Reporting } from "../../../../base/events.ts";
import type { KubernetesObject } from "../../../../contract/cluster.ts";
import { setting, skips } from "../../../node/kubeadm-settings.ts";
import { runKubeadm } from "../../../node/kubeadm.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { withHostName } from "../../../../plan/corefile.ts";
import { parseManifest, type Workload } from "../../../../plan/manifests.ts";
import { DNS_PHASE } from "./control-plane.ts";

/**
 * kubeadm's own CoreDNS objects, with a readiness probe that looks every second, not every ten. Changing
 * the Deployment after kubeadm had made it would start its pods twice.
 */
export async function renderCoreDns(
  node: PreparedNode,
  hostAddress: string | undefined,
  options: Reporting,
): Promise<KubernetesObject[]> {
  if (skips(node, DNS_PHASE) || setting(node, "ClusterConfiguration", "dns", "disabled") === true) return [];
  const args = ["init", "phase", "addon", "coredns", "--print-manifest"];
  const output = await runKubeadm(node.handle, args, options);
  // kubeadm reports patches on the same stream, and leaves out the line break before a patched document.
  const objects = parseManifest(output.replace(/^\[[a-z/-]+\] .*$/gm, "").replace(/^---(?=\S)/gm, "---\n"));

  const deployment = objects.find(({ kind }) => kind === "Deployment") as Workload | undefined;
  const [container] = deployment?.spec.template.spec.containers ?? [];
  if (container?.readinessProbe) {
    // It still takes half a minute of failures to turn unready. A user's kubeadm patch has the last word.
    container.readinessProbe = { periodSeconds: 1, failureThreshold: 30, ...container.readinessProbe };
  }
  const data = objects.find(({ kind }) => kind === "ConfigMap")?.data as { Corefile?: string } | undefined;
  if (data?.Corefile && hostAddress) data.Corefile = withHostName(data.Corefile, hostAddress);
  return objects;
}
