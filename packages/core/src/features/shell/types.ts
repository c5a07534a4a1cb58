import type { Writable } from "node:stream";
import type { CallOptions } from "../../base/events.ts";
import type { Bytes } from "../../contract/provider/engine.ts";

export interface ShellOptions extends CallOptions {
  /** Defaults to the first control plane that runs. */
  readonly node?: string | undefined;
  /** A program and its arguments. Defaults to bash. */
  readonly command?: readonly string[] | undefined;
  readonly stdin?: Bytes | undefined;
  /** Neither output is ended. With a terminal, all goes to `stdout`. */
  readonly stdout: Writable;
  readonly stderr: Writable;
  /** Gives the command a terminal that follows this one's size. `process.stdout` fits. */
  readonly terminal?: Terminal | undefined;
}

export interface Terminal {
  readonly columns: number;
  readonly rows: number;
  on(event: "resize", listener: () => void): unknown;
  off(event: "resize", listener: () => void): unknown;
}

export interface ShellOperations {
  /** Runs a command in a node, streaming its input and outputs, and resolves with its exit code. */
  shell(options: ShellOptions): Promise<number>;
}
