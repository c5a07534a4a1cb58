import type { ErrorTexts } from "@kindred/provider-kit";

/** Where the words of nerdctl, its CNI plugins and Lima differ from docker's. */
export const errorTexts: ErrorTexts = {
  ENGINE_UNAVAILABLE:
    /cannot access containerd socket|rootless containerd not running|instance "\S+" (is stopped|does not exist)/i,
  ADDRESS_IN_USE: /requested ip address \S+ is not available/i,
  FIXED_ADDRESS_UNSUPPORTED: /failed to allocate all requested ips/i,
  NOT_RUNNING: /no running task|with stopped containers in rootless|in a stopped state/i,
  NOT_FOUND:
    /no (network|container) found|volume-store error not found|image not available|(source|destination parent) does not exist|destination directory must exist/i,
};
