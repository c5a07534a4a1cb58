import { randomUUID } from "node:crypto";
import { KindredError } from "../base/errors.ts";
import { mapConcurrently, withChildSignal } from "../base/steps/concurrency.ts";
import type { ClusterAccess, Node } from "../contract/cluster.ts";
import type { ShellOptions, Terminal } from "../contract/operations.ts";
import type { Bytes } from "../contract/provider/index.ts";
import type { Scope } from "../contract/scope.ts";
import { findMembers, requireMember } from "../parts/cluster/members.ts";
import { requireRunning } from "../parts/cluster/requirements.ts";

// All of this rides on a plain exec, so it works alike on every provider, through a client or a socket.
// In each script, $0 is a path of this call's own.

/** `script` makes the terminal. It takes one string, so bash quotes the arguments for it. */
const IN_TERMINAL = `read -r
trap 'rm -f "$0"' EXIT
export SHELL=/bin/bash TERM=$1
tput longname &>/dev/null || TERM=xterm
printf -v command '%q ' "\${@:4}"
script --quiet --return --flush --command "tty >$0; stty echo rows $2 cols $3; exec $command" /dev/null`;
const RESIZE = 'stty --file="$(cat "$0")" rows "$1" cols "$2"';

/** An exec streams only one output, so the errors go through a pipe to a second exec. */
const WITH_ERRORS_ASIDE = 'read -r; mkfifo -m 600 "$0" 2>/dev/null; exec 2>"$0"; rm "$0"; exec env -- "$@"';
const READ_ERRORS = 'mkfifo -m 600 "$0" 2>/dev/null; exec cat "$0"';

export async function runShell(cluster: ClusterAccess, scope: Scope, options: ShellOptions): Promise<number> {
  const { signal, terminal } = options;
  const members = await findMembers(await scope.provider(options), cluster.name, { signal });
  const { node: name = members.controlPlane.name } = options;
  const node = await requireMember(cluster.name, members, { name, signal });
  if (node === members.balancer) {
    throw new KindredError("NOT_A_NODE", `"${node.name}" is the API balancer, which has no bash`, {
      remedy: "Name a control plane or a worker.",
    });
  }
  requireRunning(cluster.name, [node]);
  const command = options.command?.length ? options.command : ["bash"];
  const session = {
    ...options,
    node,
    command,
    stdin: afterOneLine(options.stdin),
    path: `/run/kindred-${randomUUID()}`,
  };
  return terminal ? inTerminal(session, terminal, scope.env.TERM ?? "xterm") : withStreams(session);
}

interface Session extends Pick<ShellOptions, "stdout" | "stderr" | "signal"> {
  readonly node: Node;
  readonly command: readonly string[];
  readonly stdin: Bytes;
  readonly path: string;
}

/** A provider may hold a command back until its input begins, and a person waits for the prompt first. */
async function* afterOneLine(stdin: Bytes | undefined): Bytes {
  yield Buffer.from("\n");
  if (stdin) yield* stdin;
}

async function withStreams({ node, command, stdin, stdout, stderr, path, signal }: Session): Promise<number> {
  const execs = [
    { argv: ["bash", "-c", WITH_ERRORS_ASIDE, path, ...command], stdin, stdout },
    { argv: ["bash", "-c", READ_ERRORS, path], stdout: stderr },
  ];
  const [result] = await mapConcurrently(execs, (exec, signal) => node.exec(exec, { signal }), { signal });
  return result?.exitCode ?? 1;
}

async function inTerminal(session: Session, terminal: Terminal, type: string): Promise<number> {
  const { node, command, stdin, stdout, path } = session;
  const size = (): string[] =>
    [terminal.rows, terminal.columns].map((count) => String(Math.trunc(count) || 0));
  let shown = size();
  const argv = ["bash", "-c", IN_TERMINAL, path, type, ...shown, ...command];
  // One exec at a time, so that dragging a window does not start dozens, and the last size is the one that stays.
  let resizing = Promise.resolve();
  return withChildSignal(session, async (ended) => {
    const resize = async (): Promise<void> => {
      if (size().join() === shown.join()) return;
      shown = size();
      await node
        .exec({ argv: ["bash", "-c", RESIZE, path, ...shown] }, { signal: ended.signal })
        .catch(() => undefined);
    };
    const onResize = (): void => void (resizing = resizing.then(resize));
    terminal.on("resize", onResize);
    try {
      const { exitCode, stderr } = await node.exec({ argv, stdin, stdout }, { signal: ended.signal });
      session.stderr.write(stderr);
      return exitCode;
    } finally {
      terminal.off("resize", onResize);
      ended.abort();
      await resizing;
    }
  });
}
