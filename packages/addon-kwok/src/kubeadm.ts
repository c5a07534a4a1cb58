import { parse } from "yaml";
import type { Connection } from "./api.ts";

export interface ClusterFacts {
  readonly controlPlaneEndpoint: string | undefined;
  readonly podSubnets: readonly string[];
}

/** kubeadm's own record holds for clusters that kind made, and shows what patches changed. */
export async function readClusterFacts({ api, signal }: Connection): Promise<ClusterFacts> {
  const path = "/api/v1/namespaces/kube-system/configmaps/kubeadm-config";
  const { data } = (await api.request({ path }, { signal })) as { data: { ClusterConfiguration: string } };
  const { controlPlaneEndpoint, networking } = parse(data.ClusterConfiguration) as {
    controlPlaneEndpoint?: string;
    networking?: { podSubnet?: string };
  };
  return {
    controlPlaneEndpoint,
    podSubnets: networking?.podSubnet?.split(",").map((cidr) => cidr.trim()) ?? [],
  };
}
