import { posix } from "node:path";
import type { Cancel, CommandResult, Node } from "@kindred/core";
import type { Kubelet, KubeletProvider } from "./kubelet.ts";
import type { CredentialsCheck } from "./report.ts";
import launch from "./scripts/launch.sh";

/** The kubelet's own limit, which cannot be configured. */
const LIMIT_SECONDS = 60;
const TIMED_OUT = 124;

export interface Invocation {
  readonly argv: readonly string[];
  /** The whole environment, as `NAME=VALUE`. Later entries win. */
  readonly environment: readonly string[];
  readonly stdin?: string;
}

/** Runs a program in a node with nothing but the given environment, which may hold secrets. */
export function execWithSecrets(
  node: Node,
  { argv, environment, stdin = "" }: Invocation,
  options: Cancel,
): Promise<CommandResult> {
  // An empty word ends each list, so arguments carry a prefix.
  const words = [...environment, "", ...argv.map((word) => `+${word}`), "", stdin];
  return node.exec({ argv: ["env", "-i", "bash", "--norc", "-c", launch], stdin: words.join("\0") }, options);
}

export function runPlugin(
  node: Node,
  { kubelet, provider, request }: { kubelet: Kubelet; provider: KubeletProvider; request: object },
  options: Cancel,
): Promise<CommandResult> {
  const program = posix.join(kubelet.binDirectory, provider.name);
  const argv = [
    "/usr/bin/timeout",
    "--kill-after=1",
    String(LIMIT_SECONDS),
    program,
    ...(provider.args ?? []),
  ];
  const environment = [
    ...kubelet.environment,
    ...(provider.env ?? []).map(({ name, value }) => `${name}=${value}`),
  ];
  return execWithSecrets(node, { argv, environment, stdin: `${JSON.stringify(request)}\n` }, options);
}

export function judgeRun({ exitCode, stderr }: CommandResult): CredentialsCheck {
  const check = { id: "run", ...(stderr.trim() !== "" && { stderr: stderr.trimEnd() }) } as const;
  if (exitCode === 0) return { ...check, status: "ok", message: "The plugin ran" };
  if (exitCode === TIMED_OUT) {
    return {
      ...check,
      status: "failed",
      message: `The plugin did not finish within the kubelet's ${LIMIT_SECONDS} seconds`,
    };
  }
  return {
    ...check,
    status: "failed",
    message: `The plugin exited with status ${exitCode}`,
    remedy:
      exitCode === 126 || exitCode === 127
        ? "Check that its loader, its interpreter and the programs that it calls are in the node."
        : "It runs in the node with the kubelet's environment, not yours. Give it what it needs through env, args or extraMounts.",
  };
}
