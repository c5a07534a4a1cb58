import { randomInt } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { race } from "../../base/concurrency.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import { watchForCrashLoops } from "./crash-loops.ts";
import type { NodeHandle } from "./handle.ts";
import { KUBEADM_CONFIG, type PreparedNode, skippedPhases, skips } from "./prepared.ts";

const TOKEN_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789";
/** kubeadm gives these warnings for every config in kind's shape, and they would bury the error. */
const ROUTINE_WARNING = /^W\d{4} .*(deprecated API spec|Ignored configuration document).*\n?/gm;
/** Finding no systemctl, kubeadm leaves the kubelet's service alone. */
export const KUBEADM_ALONE = [
  "sh",
  "-c",
  'program=$(command -v "$0") && PATH=/none exec "$program" "$@"',
  "kubeadm",
];
/** The files that control planes share. admin.conf is one, so that every control plane hands out the same kind of client key. */
const SHARED_FILES = /^(admin\.conf|pki\/((etcd\/|front-proxy-)?ca\.(crt|key)|sa\.(pub|key)))$/;

interface KubeadmOptions {
  readonly withoutSystemd?: boolean;
}

export function newBootstrapToken(): string {
  const part = (length: number): string =>
    Array.from({ length }, () => TOKEN_ALPHABET[randomInt(TOKEN_ALPHABET.length)]).join("");
  return `${part(6)}.${part(16)}`;
}

/** Runs kubeadm on the node's configuration, and resolves with what it printed. */
export async function runKubeadm(
  work: Work,
  node: Node,
  args: readonly string[],
  { withoutSystemd }: KubeadmOptions = {},
): Promise<string> {
  const argv = [...(withoutSystemd ? KUBEADM_ALONE : ["kubeadm"]), ...args, `--config=${KUBEADM_CONFIG}`];
  const output = await race(
    [(signal) => node.run({ argv }, { signal }), (signal) => watchForCrashLoops(node, { signal })],
    work,
  ).catch((error: unknown) => {
    if (!hasCode(error, "COMMAND_FAILED")) throw error;
    throw new KindredError("KUBEADM_FAILED", withoutTokens(messageOf(error)).replace(ROUTINE_WARNING, ""), {
      remedy: "Check the config's kubeadm patches with `kindred config render`, and run `kindred doctor`.",
    });
  });
  work.emit({
    type: "debug",
    level: 3,
    message: `${argv.join(" ")} in ${node.name}:\n${withoutTokens(output)}`,
  });
  return output;
}

export async function joinWorker(work: Work, node: Node): Promise<void> {
  await runKubeadm(work, node, ["join"]);
}

/** Control planes must join one at a time, since each changes etcd's members. */
export async function joinControlPlane(work: Work, node: Node, existing: NodeHandle): Promise<void> {
  await node.writeFiles(await sharedKeys(existing, work), work);
  await runKubeadm(work, node, ["join"]);
}

async function sharedKeys(source: NodeHandle, options: Cancel): Promise<NodeFile[]> {
  const directory = "/etc/kubernetes";
  return [...(await source.readDirectory(directory, options))]
    .filter(([name]) => SHARED_FILES.test(name))
    .map(([name, content]) => ({
      path: `${directory}/${name}`,
      content,
      mode: name.endsWith(".crt") ? 0o644 : 0o600,
    }));
}

function withoutTokens(text: string): string {
  return text.replace(/\b([a-z0-9]{6})\.[a-z0-9]{16}\b/g, "$1.REDACTED");
}

/** Runs one phase of `kubeadm init`, unless the config skips it. */
export async function runPhase(
  work: Work,
  node: PreparedNode,
  phase: string,
  options?: KubeadmOptions,
): Promise<void> {
  if (skips(node, phase)) return;
  const words = phase.includes("/") ? phase.split("/") : [phase, "all"];
  await runKubeadm(work, node.handle, ["init", "phase", ...words], options);
}

/** Runs `kubeadm init`, less the given phases and those that the config skips. */
export async function initWithout(
  work: Work,
  node: PreparedNode,
  phases: readonly string[],
  options?: KubeadmOptions,
): Promise<void> {
  const flags = phases.length === 0 ? [] : [skipFlag(node, phases)];
  await runKubeadm(work, node.handle, ["init", "--skip-token-print", ...flags], options);
}

/** The flag replaces the config's list, so it repeats it. */
export function skipFlag(node: PreparedNode, phases: readonly string[]): string {
  return `--skip-phases=${[...new Set([...skippedPhases(node), ...phases])].join(",")}`;
}
