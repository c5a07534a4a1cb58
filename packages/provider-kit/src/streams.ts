import type { Writable } from "node:stream";
import type { Bytes } from "@kindred/core/provider";

/**
 * Writes the input to a program and ends it. The program may stop reading, which is no failure;
 * this rejects only if the input itself does.
 */
export async function feed(
  input: string | Bytes,
  program: Writable,
  end = (): unknown => program.end(),
): Promise<void> {
  program.on("error", () => undefined);
  for await (const chunk of typeof input === "string" ? [input] : input) {
    if (chunk.length === 0) continue;
    const accepted = await new Promise((resolve) => program.write(chunk, (error) => resolve(!error)));
    if (!accepted) return;
  }
  end();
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
    signal?.throwIfAborted();
    let interrupt = (): void => undefined;
    await new Promise<void>((resolve, reject) => {
      interrupt = () =>
        reject(
          (signal?.reason as Error | undefined) ??
            destination.errored ??
            new Error("The stream for a command's output was closed early"),
        );
      // A stream that is destroyed while it is full never calls back.
      destination.on("close", interrupt).on("error", interrupt);
      signal?.addEventListener("abort", interrupt);
      destination.write(chunk, (error) => (error ? reject(destination.errored ?? error) : resolve()));
    }).finally(() => {
      destination.off("close", interrupt).off("error", interrupt);
      signal?.removeEventListener("abort", interrupt);
    });
  }

  get text(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}
