import { randomUUID } from "node:crypto";
import { withChildSignal } from "../../base/concurrency.ts";
import { KindredError } from "../../base/errors.ts";
import { within } from "../../base/wait.ts";
import type { ClusterAccess, Node } from "../../contract/cluster.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { findMembers, requireMember, requireRunning } from "../../kernel/cluster/members.ts";
import type { Scope } from "../../kernel/context/context.ts";
import hangUp from "./scripts/hang-up.sh";
import inTerminalScript from "./scripts/in-terminal.sh";
import runCommand from "./scripts/run-command.sh";
import type { ShellOptions, Terminal } from "./types.ts";

// All of this rides on plain execs, so it works alike on every provider, through a client or a socket.
// In each script, $0 is a path of this call's own.

const RESIZE = 'stty --file="$(cat "$0")" rows "$1" cols "$2"';
/** How long a command that is cut short may take to end. */
const HANG_UP_MS = 5000;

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
  try {
    const result = await node.exec(
      { argv: ["bash", "-c", runCommand, path, ...command], stdin, stdout, stderr },
      { signal },
    );
    // A provider that cannot stream errors gives them at the end.
    if (result.stderr !== "") stderr.write(result.stderr);
    return result.exitCode;
  } catch (error) {
    // An engine lets a command run on when its caller has gone.
    const argv = ["bash", "-c", hangUp, path];
    await within(HANG_UP_MS, (signal) => node.exec({ argv }, { signal }), {}).catch(() => undefined);
    throw error;
  }
}

async function inTerminal(session: Session, terminal: Terminal, type: string): Promise<number> {
  const { node } = session;
  const path = `${session.path}.tty`;
  const size = (): string[] =>
    [terminal.rows, terminal.columns].map((count) => String(Math.trunc(count) || 0));
  let shown = size();
  const command = ["bash", "-c", inTerminalScript, path, type, ...shown, ...session.command];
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
      return await withStreams({ ...session, command, signal: ended.signal });
    } finally {
      terminal.off("resize", onResize);
      ended.abort();
      await resizing;
    }
  });
}
