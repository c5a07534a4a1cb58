import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import type { Cancel } from "../../base/cancel.ts";
import { sleep } from "../../base/wait.ts";
import type { Command, CommandResult } from "../../contract/provider/index.ts";
import serveCommands from "./scripts/serve-commands.sh";

export type Execute = (command: Command, options: Cancel) => Promise<CommandResult>;

const GREETING = "listening";

/**
 * Runs many commands through one of the engine's execs. Each exec costs a tenth of a second of CPU time or
 * more, which a starting control plane cannot spare. Commands that stream, or that come before the multiplexer
 * has answered or after it has ended, get an exec of their own.
 */
export class ExecMultiplexer {
  readonly #requests = new PassThrough();
  readonly #unanswered = new Map<string, (result: CommandResult | Promise<CommandResult>) => void>();
  readonly #abandon = new AbortController();
  #ended: Promise<unknown> | undefined;
  #listening = false;
  #sent = 0;
  readonly #startWaitMs: number;
  #waitEnds: number | undefined;

  /** For `startWaitMs`, the first commands wait for the multiplexer to answer. */
  constructor({ startWaitMs = 0 } = {}) {
    this.#startWaitMs = startWaitMs;
  }

  get isListening(): boolean {
    return this.#listening;
  }

  /** `direct` is the engine's own exec, always in the same container. */
  async exec(direct: Execute, command: Command, options: Cancel): Promise<CommandResult> {
    const { argv, stdin = "", stdout, stderr } = command;
    const { signal } = options;
    signal?.throwIfAborted();
    this.#ended ??= this.#serve(direct);
    const deadline = (this.#waitEnds ??= performance.now() + this.#startWaitMs);
    while (!this.#listening && !this.#requests.writableEnded && performance.now() < deadline)
      await sleep(5, options);
    if (
      !this.#listening ||
      stdout ||
      stderr ||
      typeof stdin !== "string" ||
      argv.some((word) => word.includes("\0"))
    )
      return direct(command, options);

    const id = String(this.#sent++);
    const fields = [id, Buffer.from(stdin).toString("base64"), ...argv];
    this.#requests.write(`${[fields.length, ...fields].join("\0")}\0`);
    let abort = (): void => undefined;
    return new Promise<CommandResult>((resolve, reject) => {
      this.#unanswered.set(id, resolve);
      abort = () => reject(signal?.reason as Error);
      signal?.addEventListener("abort", abort);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  async close(): Promise<void> {
    const isIdle = this.#listening && this.#unanswered.size === 0;
    this.#listening = false;
    this.#requests.end();
    // An engine may wait for a cancelled command, which still runs.
    if (!isIdle) this.#abandon.abort();
    await (this.#ended ??= Promise.resolve());
  }

  async #serve(direct: Execute): Promise<void> {
    const replies = new PassThrough();
    createInterface(replies).on("line", (line) => this.#receive(line));
    const command = { argv: ["bash", "-c", serveCommands], stdin: this.#requests, stdout: replies };
    // An engine's client may start only once there is input.
    if (this.#startWaitMs > 0) this.#requests.write("3\0ignored\0\0true\0");
    const outcome = direct(command, { signal: this.#abandon.signal }).then((result) => ({
      ...result,
      exitCode: result.exitCode || 1,
    }));
    await outcome.catch(() => undefined);
    this.#listening = false;
    this.#requests.end();
    // Whatever ended the multiplexer, such as the node's death, ended these too.
    for (const settle of this.#unanswered.values()) settle(outcome);
  }

  #receive(line: string): void {
    if (line === GREETING) this.#listening = !this.#requests.writableEnded;
    const [id = "", code, stdout = "", stderr = ""] = line.split(" ");
    const decode = (text: string): string => Buffer.from(text, "base64").toString();
    this.#unanswered.get(id)?.({ exitCode: Number(code), stdout: decode(stdout), stderr: decode(stderr) });
    this.#unanswered.delete(id);
  }
}
