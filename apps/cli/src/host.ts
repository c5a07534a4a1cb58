import type { Readable } from "node:stream";
import type { Provider } from "@kindred/core";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Sink {
  write(text: string | Uint8Array, written?: (error?: Error | null) => void): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
  readonly rows?: number;
}

/** All that one run takes from its process. */
export interface Host {
  /** The path by which the program was started. */
  readonly launcher: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly stdin: () => Readable;
  readonly stdout: Sink;
  readonly stderr: Sink;
  readonly signal: AbortSignal;
  /** Takes the place of the installed plugins. */
  readonly provider?: Provider;
}
