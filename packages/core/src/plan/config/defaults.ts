import type { Networking } from "../../contract/config.ts";

/** The image of kind 0.33. */
export const DEFAULT_NODE_IMAGE =
  "kindest/node:v1.37.0@sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5";

export const BALANCER_IMAGE = "docker.io/library/haproxy:3.0-alpine";

interface FamilyDefaults extends Pick<Networking, "apiServerAddress" | "podSubnet" | "serviceSubnet"> {
  readonly listenAddress: string;
}

export const FAMILY_DEFAULTS: Readonly<Record<Networking["ipFamily"], FamilyDefaults>> = {
  ipv4: {
    apiServerAddress: "127.0.0.1",
    listenAddress: "0.0.0.0",
    podSubnet: "10.244.0.0/16",
    serviceSubnet: "10.96.0.0/16",
  },
  ipv6: {
    apiServerAddress: "::1",
    listenAddress: "::",
    podSubnet: "fd00:10:244::/56",
    serviceSubnet: "fd00:10:96::/112",
  },
  dual: {
    apiServerAddress: "127.0.0.1",
    listenAddress: "0.0.0.0",
    podSubnet: "10.244.0.0/16,fd00:10:244::/56",
    serviceSubnet: "10.96.0.0/16,fd00:10:96::/112",
  },
};
