import type { ProviderErrorCode } from "@kindred/core/provider";

/** How an engine words the failures that callers branch on. The first entry that matches gives the code. */
export type ErrorTexts = Readonly<Partial<Record<ProviderErrorCode, RegExp>>>;

/** docker's words, many of which every engine with its commands or its API shares. They are tried last. */
export const DOCKER_TEXTS: ErrorTexts = {
  ENGINE_UNAVAILABLE:
    /(cannot|failed to|unable to|while trying to) connect to the docker|error during connect/i,
  // Before PORT_IN_USE, since Docker Desktop calls both kinds of port "not available".
  PORT_DENIED:
    /\b(listen (tcp|udp)|bind port).*(permission denied|forbidden by its access permissions)|cannot expose privileged port|ports are not available.*(vmnetd|not allowed as current user)/i,
  PORT_IN_USE:
    /port is already allocated|\b(bind|listen)[: ].*address already in use|ports are not available/i,
  ADDRESS_IN_USE: /address already in use/i,
  FIXED_ADDRESS_UNSUPPORTED:
    /user.specified ip address is supported|no configured subnet|does not belong to any of this network's subnets/i,
  SUBNET_IN_USE: /overlaps with other one|networks have overlapping/i,
  NETWORK_IN_USE: /has active endpoints|network \S+ is in use/i,
  VOLUME_IN_USE: /volume (\S+ )?is in use/i,
  NAME_IN_USE: /name \S+ is already (in use|used)|(network|volume) (with name \S+ )?already exists/i,
  NOT_RUNNING: /is not running|is restarting|is paused/i,
  NOT_FOUND:
    /no such (container|image|network|volume|object)|reference does not exist|(network|volume|image)( \S+)?:? not found|container \S+ does not exist|could not find the file/i,
};

/** What the first release knew beyond docker's words. Providers that give no texts rely on it, so it never changes. */
export const DEFAULT_TEXTS: ErrorTexts = {
  ENGINE_UNAVAILABLE:
    /connect to podman|cannot access containerd socket|rootless containerd not running|instance "\S+" (is stopped|does not exist)/i,
  ADDRESS_IN_USE: /ip address \S+ is already allocated|requested ip address \S+ is not available/i,
  FIXED_ADDRESS_UNSUPPORTED: /not in any subnet on network|failed to allocate all requested ips/i,
  SUBNET_IN_USE:
    /already used on the host or by another config|being used by a (network interface|cni configuration)/i,
  NETWORK_IN_USE: /network is being used|has associated containers/i,
  VOLUME_IN_USE: /volume (\S+ )?is being used/i,
  NOT_RUNNING:
    /container state improper|on running containers|no running task|with stopped containers in rootless|in a stopped state/i,
  NOT_FOUND:
    /image not known|no (network|container) found|volume-store error not found|image not available|could not be found on container|(source|destination parent) does not exist|destination directory must exist/i,
};
