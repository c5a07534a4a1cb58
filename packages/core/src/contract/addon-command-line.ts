import type { Emit } from "../base/events.ts";
import type { ClusterAccess } from "./cluster.ts";

/** A flag that stands for a key of the Extensions document. */
export interface AddonFlag {
  /** Such as `--metrics`, `--metrics <port>`, or `--metrics [port]` if the value may be left out. */
  readonly usage: string;
  readonly description: string;
  /** The key's value, from the flag's if it has one. To refuse that, throw an error that says what to give. */
  settings(value: string | undefined): unknown;
}

export interface AddonCommand {
  /** Its words, such as `get metrics`. The first may be one of kindred's own. */
  readonly path: string;
  readonly description: string;
  /** It works on one cluster, which `--name` picks. */
  readonly takesCluster?: boolean;
  /** Each `usage` is `<required>` or `[optional]`. */
  readonly arguments?: readonly { readonly usage: string; readonly description: string }[];
  readonly options?: readonly AddonCommandOption[];
  /** To fail, it throws. */
  run(context: AddonCommandContext): Promise<void>;
}

export interface AddonCommandOption {
  /** Such as `--keep-data` or `-o, --output <format>`. */
  readonly usage: string;
  readonly description: string;
  readonly required?: boolean;
  readonly default?: string;
  readonly choices?: readonly string[];
  /** To refuse the text, throw an error that says what to give. `earlier` is the value of a repeated flag so far. */
  parse?(text: string, earlier: unknown): unknown;
}

export interface AddonCommandContext {
  readonly arguments: readonly (string | undefined)[];
  /** By their names in camel case. */
  readonly options: Readonly<Record<string, unknown>>;
  /** It need not exist. Its `provider()` is the engine in use. */
  readonly cluster: ClusterAccess;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal: AbortSignal;
  /** Messages, to standard error. */
  readonly emit: Emit;
  /** A line of data, to standard output. */
  readonly print: (line: string) => void;
  /** Text for people, to standard output. On a terminal it wraps between words. */
  readonly printText: (text: string) => void;
}
