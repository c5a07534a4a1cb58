import { Writable } from "node:stream";
import { ReadStream } from "node:tty";
import type { Terminal } from "@kindred/core";
import { hasCode, KindredError } from "@kindred/core/provider";
import { nameOption } from "../arguments/options.ts";
import type { Cli } from "../context.ts";
import type { Sink } from "../host.ts";
import { shellWord } from "../output/shell.ts";

/** What a shell gives for a program that SIGPIPE ended. */
const BROKEN_PIPE = 141;

export function registerShell(cli: Cli): void {
  cli
    .command("shell")
    .description("Open a shell in a node, or run a command there")
    .usage("[options] [node] [-- command...]")
    .argument("[node]", "the first control plane unless given")
    .argument("[command...]", "a program and its arguments, after --")
    .addOption(nameOption())
    .action(async (first, rest, { name }) => {
      const { node, command } = splitOperands(first === undefined ? [] : [first, ...rest], cli.host.args);
      const cluster = await cli.cluster(name, { addons: false });
      const { stdout, stderr } = cli.host;
      const stdin = cli.host.stdin();
      const keyboard = stdin instanceof ReadStream && stdout.isTTY ? stdin : undefined;
      const terminal = keyboard && (stdout as Sink & Terminal);
      const outputs = { stdout: streamTo(stdout), stderr: streamTo(stderr) };
      try {
        // Only once the node is being read from, so that Ctrl-C works until then.
        const keys = keyboard ? rawKeys(keyboard) : stdin;
        cli.exitStatus = await cluster.shell({
          node,
          command,
          stdin: keys,
          terminal,
          ...outputs,
          ...cli.call,
        });
      } catch (error) {
        if (!hasCode(error, "EPIPE")) throw error;
        cli.exitStatus = BROKEN_PIPE;
      } finally {
        keyboard?.setRawMode(false);
        stdin.destroy();
      }
    });
}

/** commander does not tell where the `--` stood. */
function splitOperands(
  operands: readonly string[],
  args: readonly string[],
): { node?: string; command: string[] } {
  const command = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  const [node, ...stray] = operands.slice(0, operands.length - command.length);
  if (stray.length === 0) return { node, command };
  throw new KindredError("USAGE", "a command for the node goes after --", {
    remedy: `For example: kindred shell worker -- ${[...stray, ...command].map(shellWord).join(" ")}`,
  });
}

async function* rawKeys(stdin: ReadStream): AsyncGenerator<Uint8Array> {
  yield* stdin.setRawMode(true);
}

function streamTo(sink: Sink): Writable {
  // A failed write also fails the command, which reports it.
  return new Writable({ write: (chunk: Buffer, _, written) => void sink.write(chunk, written) }).on(
    "error",
    () => undefined,
  );
}
