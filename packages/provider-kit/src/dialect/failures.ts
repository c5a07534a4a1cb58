import { KindredError, type ProviderErrorCode } from "@kindred/core/provider";
import { withoutCredentials } from "./secrets.ts";

/** How docker, podman and nerdctl word the failures that callers branch on. The first match wins. */
const WORDINGS: readonly (readonly [ProviderErrorCode, RegExp])[] = [
  [
    "ENGINE_UNAVAILABLE",
    /(cannot|failed to|unable to|while trying to) connect to (the docker|podman)|error during connect|cannot access containerd socket|rootless containerd not running|instance "\S+" (is stopped|does not exist)/i,
  ],
  ["PORT_IN_USE", /port is already allocated|bind: address already in use|ports are not available/i],
  [
    "ADDRESS_IN_USE",
    /address already in use|ip address \S+ is already allocated|requested ip address \S+ is not available/i,
  ],
  [
    "FIXED_ADDRESS_UNSUPPORTED",
    /user.specified ip address is supported|no configured subnet|does not belong to any of this network's subnets|not in any subnet on network|failed to allocate all requested ips/i,
  ],
  [
    "SUBNET_IN_USE",
    /overlaps with other one|networks have overlapping|already used on the host or by another config|being used by a (network interface|cni configuration)/i,
  ],
  [
    "NETWORK_IN_USE",
    /has active endpoints|network is being used|has associated containers|network \S+ is in use/i,
  ],
  ["VOLUME_IN_USE", /volume (\S+ )?is (in use|being used)/i],
  ["NAME_IN_USE", /name \S+ is already (in use|used)|(network|volume) (with name \S+ )?already exists/i],
  [
    "NOT_RUNNING",
    /is not running|is restarting|is paused|container state improper|on running containers|no running task|with stopped containers in rootless|in a stopped state/i,
  ],
  [
    "NOT_FOUND",
    /no such (container|image|network|volume|object)|image not known|reference does not exist|(network|volume|image)( \S+)?:? not found|no (network|container) found|volume-store error not found|container \S+ does not exist|image not available|could not find the file|could not be found on container|(source|destination parent) does not exist|destination directory must exist/i,
  ],
];

/** A registry's ways of saying that it lacks or withholds an image. */
const WITHHELD =
  /manifest unknown|name unknown|not found|access denied|denied:|access to the resource is denied|unauthorized|authentication required|no basic auth credentials|403 forbidden/i;

/** Turns an engine's complaint into an error with a stable code. `action` reads as "docker start". */
export function engineFailure(action: string, complaint: string, known?: ProviderErrorCode): KindredError {
  const text = withoutCredentials(plainText(complaint));
  const code = known ?? WORDINGS.find(([, wording]) => wording.test(text))?.[0] ?? "ENGINE_ERROR";
  const remedy =
    code === "ENGINE_UNAVAILABLE" ? "Start the engine, and check that your user may use it." : undefined;
  return new KindredError(code, `${action} failed: ${text}`, { remedy });
}

/** For `.catch()` on a pull. */
export function rethrowPullFailure(error: unknown): never {
  if (error instanceof KindredError && error.code === "ENGINE_ERROR" && WITHHELD.test(error.message)) {
    throw new KindredError("NOT_FOUND", error.message);
  }
  throw error;
}

/** Unwraps lines of the form `time="…" level=fatal msg="…"`, and drops warnings if there is more to say. */
function plainText(complaint: string): string {
  const lines = complaint.trim().split(/\r?\n/);
  const serious = lines.filter((line) => !/^time="[^"]*" level=(warning|info)|^WARN/.test(line));
  // nerdctl gives the reason for these as a warning.
  const needsWarnings = serious.length === 0 || /could not be (removed|inspected)/.test(complaint);
  return (needsWarnings ? lines : serious)
    .map((line) => {
      const quoted = /^time="[^"]*" level=\w+ msg="(.*)"$/.exec(line)?.[1];
      return quoted?.replaceAll(/\\(.)/g, (_, escaped: string) => (escaped === "n" ? " " : escaped)) ?? line;
    })
    .join("\n");
}
