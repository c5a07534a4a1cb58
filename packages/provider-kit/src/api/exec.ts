import type { Socket } from "node:net";
import { PassThrough } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import {
  hasCode,
  KindredError,
  type Bytes,
  type Cancel,
  type Command,
  type CommandResult,
} from "@kindred/core/provider";
import * as z from "zod/mini";
import { parseReport } from "../dialect/json.ts";
import { feed, Output } from "../streams.ts";
import type { EngineApi } from "./client.ts";
import { framesOf } from "./frames.ts";
import { closePipeAfterExit, endPipeInput } from "./named-pipe.ts";

const Created = z.object({ Id: z.string() });
const Status = z.object({ Running: z.boolean(), ExitCode: z.nullish(z.number()) });

/** An engine may close a command's output a moment before it records the exit code. */
const EXIT_POLL = { attempts: 500, intervalMs: 10 };

export async function exec(
  api: EngineApi,
  containerPath: string,
  { argv, stdin, stdout, stderr }: Command,
  { signal }: Cancel,
): Promise<CommandResult> {
  const body = { Cmd: argv, AttachStdin: stdin !== undefined, AttachStdout: true, AttachStderr: true };
  const { Id } = parseReport(Created, await api.json("POST", `${containerPath}/exec`, { body, signal }));
  const socket = await api.hijack(`/exec/${Id}/start`, { body: { Detach: false, Tty: false }, signal });

  const outputs = { stdout: new Output(stdout), stderr: new Output(stderr) };
  let interruption: { reason: unknown } | undefined;
  const interrupt = (reason: unknown): void => {
    interruption ??= { reason };
    socket.destroy();
  };
  const abort = (): void => interrupt(signal?.reason);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    if (api.address.startsWith("npipe:")) {
      const hasExited = async (): Promise<boolean> => (await exitCodeNow(api, Id, { signal })) !== undefined;
      feed(stdin ?? "", socket, () => endPipeInput(socket)).catch(interrupt);
      if (stdin !== undefined) closePipeAfterExit(socket, hasExited).catch(interrupt);
    } else if (stdin !== undefined) {
      feed(stdin, socket).catch(interrupt);
    }
    for await (const { stream, data } of framesOf(outputOf(socket)))
      await outputs[stream].write(data, signal);
  } catch (error) {
    interruption ??= { reason: error };
  } finally {
    signal?.removeEventListener("abort", abort);
    socket.destroy();
  }
  if (interruption) throw interruption.reason;
  return {
    exitCode: await exitCodeOf(api, Id, { signal }),
    stdout: outputs.stdout.text,
    stderr: outputs.stderr.text,
  };
}

/** An engine that closes the socket with input unread resets it. What had arrived by then is still good. */
function outputOf(socket: Socket): Bytes {
  const output = new PassThrough();
  socket.on("data", (chunk: Buffer) => {
    if (!output.write(chunk)) socket.pause();
  });
  output.on("drain", () => socket.resume());
  socket.on("error", (error) => {
    if (!hasCode(error, "ECONNRESET", "EPIPE", "EOF")) output.destroy(error);
  });
  socket.on("close", () => {
    socket.removeAllListeners("data");
    output.end(socket.read() ?? undefined);
  });
  socket.on("end", () => socket.destroy());
  return output;
}

async function exitCodeOf(api: EngineApi, id: string, options: Cancel): Promise<number> {
  for (let attempt = 0; attempt < EXIT_POLL.attempts; attempt++) {
    const exitCode = await exitCodeNow(api, id, options);
    if (exitCode !== undefined) return exitCode;
    await delay(EXIT_POLL.intervalMs);
  }
  throw new KindredError("ENGINE_ERROR", "The engine closed a command's output while it was still running");
}

async function exitCodeNow(api: EngineApi, id: string, options: Cancel): Promise<number | undefined> {
  const { Running, ExitCode } = parseReport(Status, await api.json("GET", `/exec/${id}/json`, options));
  return Running ? undefined : (ExitCode ?? undefined);
}
