import { vi } from "vitest";
import { endpointHost, nameNodes } from "../../../src/contract/names.ts";
import { planKubeadm } from "../../../src/plan/kubeadm/plan.ts";
import { type KubeadmInput } from "../../../src/plan/kubeadm/generate.ts";
import { parseKubernetesVersion } from "../../../src/plan/kubeadm/version.ts";
import { load } from "../config/helpers.ts";

// These tests are about kind's documents and a user's patches, so one fixed patch stands in for the tuning.
vi.mock("../../../src/plan/kubeadm/tuning.ts", () => ({
  tuningPatches: () => [{ kind: "ClusterConfiguration", etcd: { local: { extraArgs: { tuned: "yes" } } } }],
}));

export const V1BETA3 = "v1.35.0";
export const V1BETA4 = "v1.36.0";

/** Plans one node of a Cluster. Each document is returned under its kind. */
export async function plan(
  object: Record<string, unknown>,
  version = V1BETA3,
  { nodeIndex = 0, ...input }: Partial<KubeadmInput> & { nodeIndex?: number } = {},
) {
  const { cluster } = await load("", { config: { object } });
  const { documents, warnings } = planKubeadm({
    cluster,
    node: nameNodes(cluster.name, cluster.nodes)[nodeIndex] as never,
    version: parseKubernetesVersion(version),
    providerName: "podman",
    endpointHost: endpointHost(cluster.name, cluster.nodes),
    addresses: { ipv4: "192.0.2.2", ipv6: "2001:db8::2" },
    token: "token",
    rootless: false,
    cgroupVersion: 2,
    kubeletArgs: {},
    ...input,
  });
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into free-form documents
  const byKind: Record<string, any> = Object.fromEntries(
    documents.map((document) => [document.kind, document]),
  );
  return { ...byKind, documents, warnings } as typeof byKind;
}

/** Arguments of either form, as `name=value`. */
export function flags(args: Record<string, string> | { name: string; value: string }[]): string[] {
  const pairs = Array.isArray(args) ? args.map(({ name, value }) => [name, value]) : Object.entries(args);
  return pairs.map((pair) => pair.join("="));
}
