import type { ErrorTexts } from "@kindred/provider-kit";

/** Where podman's words differ from docker's, with the netavark backend or with CNI. */
export const errorTexts: ErrorTexts = {
  ENGINE_UNAVAILABLE: /connect to podman/i,
  ADDRESS_IN_USE: /ip address \S+ is (already allocated|not available)/i,
  FIXED_ADDRESS_UNSUPPORTED: /not in any subnet on network|failed to allocate all requested ips/i,
  SUBNET_IN_USE:
    /already used on the host or by another config|being used by a (network interface|cni configuration)/i,
  NETWORK_IN_USE: /network is being used|has associated containers/i,
  VOLUME_IN_USE: /volume (\S+ )?is being used/i,
  NAME_IN_USE: /unique constraint failed: containerconfig\.name|name \S+ is in use/i,
  NOT_RUNNING: /container state improper|on running containers/i,
  NOT_FOUND: /image not known|could not be found on container/i,
};
