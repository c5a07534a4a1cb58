import type { Cancel, Container, Program } from "@kindred/provider-kit";

// nerdctl leaves a container's interface to vanish with its network namespace, which dying sockets can keep for
// minutes. It answers for its address meanwhile, and takes traffic from the next container that is given it.

const UNPLUG = ["ip", "link", "delete", "eth0"];
/** Systemd runs it as it shuts down, so a stop that is cut short does no harm. */
const AT_SHUTDOWN = [
  "sh",
  "-c",
  `exec systemd-run --quiet --remain-after-exit --property="ExecStop=$(command -v "$0") $*" true`,
  ...UNPLUG,
];
const TIMEOUT_MS = 3000;

export function unplugNow(cli: Program, container: Container, options: Cancel): Promise<void> {
  return tryIn(cli, container, { ...options, argv: UNPLUG });
}

export function unplugAtShutdown(cli: Program, container: Container, options: Cancel): Promise<void> {
  return tryIn(cli, container, { ...options, argv: AT_SHUTDOWN });
}

/** A container may lack these programs, or hang. */
async function tryIn(
  cli: Program,
  { id, running, paused, labels }: Container,
  { argv, signal }: Cancel & { readonly argv: readonly string[] },
): Promise<void> {
  // Only a fixed address is soon given out again. It also shows that the interface is not the host's.
  if (!running || paused || !labels["nerdctl/ip"]) return;
  const deadline = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]);
  await cli
    .attempt(["exec", "--privileged", "--user=0", "--", id, ...argv], { signal: deadline })
    .catch(() => signal?.throwIfAborted());
}
