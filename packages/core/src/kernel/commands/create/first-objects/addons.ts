// kindnet, kube-proxy and CoreDNS as objects, which are had from the node image and from kubeadm with no API.
import type { Work } from "../../../../base/work.ts";
import type { KubernetesObject } from "../../../../contract/cluster.ts";
import type { Config } from "../../../../contract/config.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import { parseManifest, type Workload } from "../../../../plan/system-objects.ts";
import { runKubeadm } from "../../../node/kubeadm.ts";
import { type PreparedNode, setting, skips } from "../../../node/prepared.ts";
import type { CorefileEdit } from "../../../provision/corefile.ts";
import { cniManifests } from "../kubernetes.ts";
import { canCreate } from "./create-object.ts";

export type KubeadmAddon = "kube-proxy" | "coredns";
export type AddonName = "kindnet" | KubeadmAddon;

/** An addon that is not here is left to its plain step. */
export type Addons = { readonly [Name in AddonName]?: readonly KubernetesObject[] | undefined };

const SECTIONS = { "kube-proxy": "proxy", coredns: "dns" };

export function isWanted(first: PreparedNode, addon: KubeadmAddon): boolean {
  const isDisabled = setting(first, "ClusterConfiguration", SECTIONS[addon], "disabled") === true;
  return !isDisabled && !skips(first, `addon/${addon}`);
}

export async function renderAddons(
  work: Work,
  first: PreparedNode,
  { config, corefileEdit }: { readonly config: Config; readonly corefileEdit: Promise<CorefileEdit> },
): Promise<Addons> {
  // Older kubeadm cannot print a manifest for a config.
  const canPrint = (addon: KubeadmAddon): boolean => isAtLeast(first.version, 32) && isWanted(first, addon);
  const [kindnet, proxy, coredns] = await work.all(
    (work) => work.optional("render-kindnet", (work) => renderKindnet(work, first, config)),
    (work) =>
      canPrint("kube-proxy") ? work.optional("render-proxy", (work) => renderProxy(work, first)) : undefined,
    (work) =>
      canPrint("coredns")
        ? work.optional("render-dns", (work) => renderCoreDns(work, first, corefileEdit))
        : undefined,
  );
  return { kindnet, "kube-proxy": proxy, coredns };
}

async function renderKindnet(
  work: Work,
  first: PreparedNode,
  { cluster, extensions }: Config,
): Promise<KubernetesObject[] | undefined> {
  if (cluster.networking.disableDefaultCNI || extensions.apiOnly) return undefined;
  const objects = (await cniManifests(work, first, cluster)).flatMap(({ text }) => parseManifest(text));
  const isKindnet = objects.some(({ kind, metadata }) => kind === "DaemonSet" && metadata.name === "kindnet");
  return isKindnet && objects.every(canCreate) ? objects : undefined;
}

async function renderProxy(work: Work, first: PreparedNode): Promise<KubernetesObject[] | undefined> {
  // kubeadm hands the node's proxy variables to kube-proxy, but leaves them out of what it prints.
  const argv = ["grep", "-qziE", "^[^=]*_proxy=.", "/proc/self/environ"];
  const hasNoProxy = (await first.handle.exec({ argv }, work)).exitCode === 1;
  return hasNoProxy ? printed(work, first, "kube-proxy") : undefined;
}

/**
 * Its readiness probe looks every second, not every ten. Changing the Deployment after kubeadm had made it would start
 * its pods twice.
 */
async function renderCoreDns(
  work: Work,
  first: PreparedNode,
  corefileEdit: Promise<CorefileEdit>,
): Promise<KubernetesObject[]> {
  const objects = await printed(work, first, "coredns");
  const deployment = objects.find(({ kind }) => kind === "Deployment") as Workload | undefined;
  const [container] = deployment?.spec.template.spec.containers ?? [];
  if (container?.readinessProbe) {
    // It still takes half a minute of failures to turn unready. A user's kubeadm patch has the last word.
    container.readinessProbe = { periodSeconds: 1, failureThreshold: 30, ...container.readinessProbe };
  }
  const data = objects.find(({ kind }) => kind === "ConfigMap")?.data as { Corefile?: string } | undefined;
  const edit = await corefileEdit;
  if (data?.Corefile && edit) data.Corefile = edit(data.Corefile);
  return objects;
}

async function printed(work: Work, first: PreparedNode, addon: KubeadmAddon): Promise<KubernetesObject[]> {
  const output = await runKubeadm(work, first.handle, ["init", "phase", "addon", addon, "--print-manifest"]);
  // kubeadm reports patches on the same stream, and leaves out the line break before a patched document.
  const objects = parseManifest(output.replace(/^\[[a-z/-]+\] .*$/gm, "").replace(/^---(?=\S)/gm, "---\n"));
  if (objects.length === 0 || !objects.every(canCreate)) throw new Error(`${addon} has unknown objects`);
  return objects;
}
