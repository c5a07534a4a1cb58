import type { Work } from "../../../../base/work.ts";
import type { KubernetesApi, KubernetesObject } from "../../../../contract/cluster.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import { parseManifest, type Workload } from "../../../../plan/system-objects.ts";
import { runKubeadm, runPhase } from "../../../node/kubeadm.ts";
import { type PreparedNode, setting, skips } from "../../../node/prepared.ts";
import type { CorefileEdit } from "../../../provision/corefile.ts";
import { DNS_PHASE } from "./phased-init.ts";

/**
 * kubeadm's own CoreDNS objects, with a readiness probe that looks every second, not every ten. Changing
 * the Deployment after kubeadm had made it would start its pods twice.
 */
export async function renderCoreDns(
  work: Work,
  node: PreparedNode,
  edit: CorefileEdit,
): Promise<KubernetesObject[] | undefined> {
  // Older kubeadm cannot print the manifest for a config.
  if (!isAtLeast(node.version, 32)) return undefined;
  return work.optional("render-dns", (work) => render(work, node, edit));
}

/** Applies what `renderCoreDns` gave. If it gave nothing or that fails, kubeadm does it after its other phases. */
export async function installCoreDns(
  work: Work,
  api: KubernetesApi,
  {
    first,
    rendered,
    initFinished,
  }: {
    readonly first: PreparedNode;
    readonly rendered: readonly KubernetesObject[] | undefined;
    readonly initFinished: Promise<unknown>;
  },
): Promise<void> {
  const isApplied =
    rendered &&
    (await work.optional("early-install-dns", ({ signal }) =>
      api.apply(rendered, { signal }).then(() => true),
    ));
  await initFinished;
  if (!isApplied) await runPhase(work, first, DNS_PHASE);
}

async function render(work: Work, node: PreparedNode, edit: CorefileEdit): Promise<KubernetesObject[]> {
  if (skips(node, DNS_PHASE) || setting(node, "ClusterConfiguration", "dns", "disabled") === true) return [];
  const args = ["init", "phase", "addon", "coredns", "--print-manifest"];
  const output = await runKubeadm(work, node.handle, args);
  // kubeadm reports patches on the same stream, and leaves out the line break before a patched document.
  const objects = parseManifest(output.replace(/^\[[a-z/-]+\] .*$/gm, "").replace(/^---(?=\S)/gm, "---\n"));

  const deployment = objects.find(({ kind }) => kind === "Deployment") as Workload | undefined;
  const [container] = deployment?.spec.template.spec.containers ?? [];
  if (container?.readinessProbe) {
    // It still takes half a minute of failures to turn unready. A user's kubeadm patch has the last word.
    container.readinessProbe = { periodSeconds: 1, failureThreshold: 30, ...container.readinessProbe };
  }
  const data = objects.find(({ kind }) => kind === "ConfigMap")?.data as { Corefile?: string } | undefined;
  if (data?.Corefile && edit) data.Corefile = edit(data.Corefile);
  return objects;
}
