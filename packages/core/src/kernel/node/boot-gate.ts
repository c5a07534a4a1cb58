import { stripVTControlCharacters } from "node:util";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import { race } from "../../base/concurrency.ts";
import { formatSeconds, sleep, withDeadline } from "../../base/wait.ts";
import type { Container, Provider } from "../../contract/provider/index.ts";

export interface BootOptions extends Cancel {
  readonly timeoutMs?: number | undefined;
}

const DEFAULT_TIMEOUT_MS = 90_000;
const MULTI_USER = /Reached target .*Multi-User System/;
const CONTAINERD = /^(\S*\/)?containerd( |$)/;
const LINES_KEPT = 15;
const POLL_MS = 500;
// containerd is the last service to start, so Multi-User follows it closely. If the console prints
// anything, it is given longer to say so itself.
const SETTLE_MS = { silentConsole: 1000, liveConsole: 10_000 };

/** The boots known to be complete, so that each is waited for once. */
const booted = new WeakMap<Provider, Set<string>>();

/**
 * Resolves once systemd has reached Multi-User in the node, having run nothing in it. On cgroup v2, a
 * process that enters earlier sits in the root cgroup, and the kubelet can then never start.
 */
export async function waitForBoot(provider: Provider, node: Container, options: BootOptions): Promise<void> {
  if (isKnownBooted(provider, node)) return;

  const watch: BootWatch = { provider, node, lines: [] };
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const expired = (): Error =>
    new KindredError(
      "BOOT_TIMEOUT",
      `node "${node.name}" did not boot within ${formatSeconds(timeoutMs)}${lastLines(watch)}`,
      { remedy: "On a slow machine, allow longer with --boot-timeout. `kindred doctor` checks the host." },
    );
  const watchers = [watchConsole, watchProcesses].map((watcher) => watcher.bind(undefined, watch));
  await withDeadline((signal) => race(watchers, { signal }), { signal: options.signal, timeoutMs, expired });
  booted.set(provider, (booted.get(provider) ?? new Set<string>()).add(bootOf(node)));
}

export function isKnownBooted(provider: Provider, node: Container): boolean {
  return node.startedAt !== undefined && (booted.get(provider)?.has(bootOf(node)) ?? false);
}

function bootOf({ id, startedAt = "" }: Container): string {
  return `${id}@${startedAt}`;
}

interface BootWatch {
  readonly provider: Provider;
  readonly node: Container;
  lines: string[];
}

async function watchConsole(watch: BootWatch, signal: AbortSignal): Promise<void> {
  const { provider, node } = watch;
  const starts = new Set([node.startedAt]);
  let since = node.startedAt;
  for (;;) {
    if (await readConsole(watch, { since, follow: true, signal })) return;
    // The log ended: the node died, or this engine cannot follow its logs.
    const [now] = await provider.containers.inspect([node.id], { signal });
    since = now?.startedAt;
    // One restart by the engine's policy is let run its course, since the exit code shows only then.
    if (!now?.running || starts.add(since).size > 2) {
      if (watch.lines.length === 0) await readConsole(watch, { signal });
      throw diedAtBoot(watch, now);
    }
    await sleep(POLL_MS, { signal });
  }
}

/** Whether the awaited line came. */
async function readConsole(
  watch: BootWatch,
  options: { since?: string | undefined; follow?: boolean; signal: AbortSignal },
): Promise<boolean> {
  const lines: string[] = [];
  try {
    for await (const raw of watch.provider.containers.logs(watch.node.id, options)) {
      const line = stripVTControlCharacters(raw).trimEnd();
      if (MULTI_USER.test(line)) return true;
      if (line !== "" && lines.push(line) > LINES_KEPT) lines.shift();
      watch.lines = lines;
    }
  } catch {
    // Some log drivers cannot be read; the process listing then decides.
    options.signal.throwIfAborted();
  }
  return false;
}

async function watchProcesses(watch: BootWatch, signal: AbortSignal): Promise<void> {
  // Nearly every node announces itself by now, and each listing takes time from its boot.
  await sleep(3 * POLL_MS, { signal });
  let seenAt: number | undefined;
  for (;;) {
    const processes = await watch.provider.containers
      .processes(watch.node.id, { signal })
      .catch(ignoring("NOT_RUNNING", "NOT_FOUND", "ENGINE_ERROR"));
    const now = performance.now();
    seenAt = processes?.some((command) => CONTAINERD.test(command)) ? (seenAt ?? now) : undefined;
    const settleMs = watch.lines.length === 0 ? SETTLE_MS.silentConsole : SETTLE_MS.liveConsole;
    if (seenAt !== undefined && now - seenAt >= settleMs) return;
    await sleep(POLL_MS, { signal });
  }
}

function diedAtBoot(watch: BootWatch, now: Container | undefined): KindredError {
  const how = !now ? "was removed" : now.exitCode === undefined ? "died" : `exited with code ${now.exitCode}`;
  return new KindredError("NODE_DIED", `node "${watch.node.name}" ${how} while booting${lastLines(watch)}`, {
    remedy: "Check that the image is a kind node image for this architecture, and run `kindred doctor`.",
  });
}

function lastLines({ lines }: BootWatch): string {
  if (lines.length === 0) return ", and printed nothing";
  return `. Its last lines were:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
