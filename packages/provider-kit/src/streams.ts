import { once } from "node:events";
import type { Writable } from "node:stream";
import type { Bytes } from "@kindred/core/provider";

/**
 * Writes the input to a program and ends it. The program may stop reading, which is no failure;
 * this rejects only if the input itself does.
 */
export async function feed(input: string | Bytes, program: Writable): Promise<void> {
  program.on("error", () => undefined);
  for await (const chunk of typeof input === "string" ? [input] : input) {
    const accepted = await new Promise((resolve) => program.write(chunk, (error) => resolve(!error)));
    if (!accepted) return;
  }
  program.end();
}

/** Gathers a program's output as text, or passes it on to a stream at the pace the stream allows. */
export class Output {
  readonly #chunks: Uint8Array[] = [];
  readonly #destination: Writable | undefined;

  constructor(destination?: Writable) {
    this.#destination = destination;
  }

  async write(chunk: Uint8Array, signal: AbortSignal | undefined): Promise<void> {
    const destination = this.#destination;
    if (!destination) {
      this.#chunks.push(chunk);
      return;
    }
    const done = new AbortController();
    const written = new Promise<void>((resolve, reject) => {
      destination.write(chunk, (error) => (error ? reject(destination.errored ?? error) : resolve()));
    });
    // A stream that is destroyed while it is full never calls back.
    const closed = once(destination, "close", { signal: done.signal }).then(() => {
      throw new Error("The stream for a command's output was closed early");
    });
    const abort = (): void => done.abort();
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    try {
      await Promise.race([written, closed]);
    } finally {
      signal?.removeEventListener("abort", abort);
      abort();
    }
  }

  get text(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}
