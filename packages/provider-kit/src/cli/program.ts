import type { Readable, Writable } from "node:stream";
import {
  findProgram,
  KindredError,
  type Bytes,
  type Cancel,
  type CommandResult,
  type ProviderOptions,
} from "@kindred/core/provider";
import type { ErrorTexts } from "../dialect/error-texts.ts";
import { engineFailure } from "../dialect/failures.ts";
import { linesOf } from "../lines.ts";
import { feed, Output } from "../streams.ts";

export interface RunOptions extends Cancel {
  /** What to write to the program, or the descriptor of an open file. */
  readonly stdin?: string | Bytes | number;
  /** Receives the output in place of the result. It is not ended. */
  readonly stdout?: Writable;
  /** Receives the error output, of which the result then keeps only the end. It is not ended. */
  readonly stderr?: Writable;
  /** Keeps a Ctrl-C at the terminal from reaching the program. */
  readonly shielded?: boolean;
}

/** An engine's command-line client. Its failures carry the contract's error codes. */
export interface Program {
  readonly name: string;
  readonly errorTexts?: ErrorTexts | undefined;
  /** Resolves with the output, or rejects if the program fails. */
  run(args: readonly string[], options: RunOptions): Promise<string>;
  /** Resolves with any exit code. */
  attempt(args: readonly string[], options: RunOptions): Promise<CommandResult>;
  /** The output as it comes. */
  bytes(args: readonly string[], options: Cancel): Bytes;
  /** The lines of both output streams as they come. */
  lines(args: readonly string[], options: Cancel): AsyncIterable<string>;
}

/** How clients begin a message of their own, as opposed to a container's output. */
export const CLIENT_MESSAGE =
  /^(Error\b|error during connect|Cannot connect|failed to connect|time=".*" level=)/m;

/**
 * The program of that name on the `PATH` of `env`. Nothing runs until it is called.
 * `errorTexts` are the words in which its failures differ from docker's.
 */
export function program(
  name: string,
  env: ProviderOptions["env"] = process.env,
  errorTexts?: ErrorTexts,
): Program {
  const failure = (args: readonly string[], { exitCode, stderr }: Exit): KindredError => {
    const verb = args.slice(0, /^(container|image|network|volume)$/.test(args[0] ?? "") ? 2 : 1);
    // An engine that cannot tell its version is of no use, whatever its excuse.
    const texts = args[0] === "version" ? { ENGINE_UNAVAILABLE: /^/ } : errorTexts;
    return engineFailure([name, ...verb].join(" "), stderr.trim() || `exit code ${exitCode}`, texts);
  };

  async function attempt(args: readonly string[], options: RunOptions): Promise<CommandResult> {
    const output = new Output(options.stdout);
    const exit = { exitCode: 0, stderr: "" };
    for await (const chunk of spawn({ name, args, env, ...options }, exit)) {
      await output.write(chunk, options.signal);
    }
    return { ...exit, stdout: output.text };
  }

  return {
    name,
    errorTexts,
    attempt,
    async run(args, options) {
      const result = await attempt(args, options);
      if (result.exitCode !== 0) throw failure(args, result);
      return result.stdout;
    },
    async *bytes(args, { signal }) {
      const exit = { exitCode: 0, stderr: "" };
      yield* spawn({ name, args, env, signal }, exit);
      if (exit.exitCode !== 0) throw failure(args, exit);
    },
    async *lines(args, { signal }) {
      const exit = { exitCode: 0, stderr: "" };
      // What may be the client's last complaint is held back until more follows or the client succeeds.
      let held: string[] = [];
      for await (const line of linesOf(spawn({ name, args, env, signal, merged: true }, exit))) {
        yield* held;
        held = CLIENT_MESSAGE.test(line) ? [line] : [];
        if (held.length === 0) yield line;
      }
      if (exit.exitCode !== 0) throw failure(args, exit);
      yield* held;
    },
  };
}

interface Invocation extends RunOptions {
  readonly name: string;
  readonly args: readonly string[];
  readonly env: NonNullable<ProviderOptions["env"]>;
  /** Yields the error stream too, and keeps only its end. */
  readonly merged?: boolean;
}

interface Exit {
  exitCode: number;
  stderr: string;
}

const STDERR_KEPT = 2000;

/** Yields a program's output and fills in `exit`. The program is gone by the time this ends, however it ends. */
async function* spawn(invocation: Invocation, exit: Exit): AsyncGenerator<Uint8Array> {
  const { name, args, env, signal, stdin, stderr, merged = false, shielded = false } = invocation;
  const path = findProgram(name, env);
  if (path === undefined) throw new KindredError("ENGINE_UNAVAILABLE", `${name} is not on PATH`);
  // A command that needs only the engine's socket starts sooner without it.
  const { execa } = await import("execa");
  signal?.throwIfAborted();
  const child = execa(path, args, {
    env,
    extendEnv: false,
    // execa's types allow only small descriptors.
    stdin: typeof stdin === "number" ? (stdin as 0) : stdin === undefined ? "ignore" : "pipe",
    all: merged,
    buffer: false,
    reject: false,
    detached: shielded && process.platform !== "win32",
    forceKillAfterDelay: 1000,
  });
  const output: Readable = child.all ?? child.stdout;
  const keepError = (text: string): void => {
    exit.stderr = merged || stderr ? (exit.stderr + text).slice(-STDERR_KEPT) : exit.stderr + text;
  };
  async function relayErrors(destination: Output): Promise<void> {
    for await (const chunk of child.stderr as AsyncIterable<Buffer>) {
      keepError(chunk.toString());
      await destination.write(chunk, signal);
    }
  }

  let interruption: { reason: unknown } | undefined;
  const interrupt = (reason: unknown): void => {
    interruption ??= { reason };
    child.kill();
    // A wrapper script's own children may hold the pipes open.
    for (const stream of [output, child.stdout, child.stderr]) stream.destroy();
  };
  const abort = (): void => interrupt(signal?.reason);
  signal?.addEventListener("abort", abort);
  if (child.stdin && stdin !== undefined && typeof stdin !== "number")
    feed(stdin, child.stdin).catch(interrupt);
  const relayed = stderr && child.pid !== undefined && relayErrors(new Output(stderr)).catch(interrupt);
  if (!relayed) child.stderr.setEncoding("utf8").on("data", keepError);

  let finished = false;
  try {
    for await (const chunk of output as AsyncIterable<Buffer | string>) {
      yield typeof chunk === "string" ? Buffer.from(chunk) : chunk;
    }
    await relayed;
    finished = true;
  } catch (error) {
    if (child.pid !== undefined) interruption ??= { reason: error };
  } finally {
    if (!finished && child.pid !== undefined) interrupt(undefined);
    await child;
    signal?.removeEventListener("abort", abort);
  }

  const result = await child;
  signal?.throwIfAborted();
  if (interruption) throw interruption.reason;
  if (child.pid === undefined) {
    throw new KindredError("ENGINE_UNAVAILABLE", `${name} cannot be run (${result.code ?? "unknown cause"})`);
  }
  if (result.exitCode === undefined) {
    throw new KindredError(
      "ENGINE_ERROR",
      `${name} ${args[0] ?? ""} was ended by ${result.signal ?? "a signal"}`,
    );
  }
  exit.exitCode = result.exitCode;
}
