import type { Command } from "@commander-js/extra-typings";
import type { Addon, Cluster, Emit, Kindred } from "@kindred/core";
import type { Host } from "./host.ts";

/** What a command can do without. */
export interface LibraryNeeds {
  readonly addons?: false;
  readonly engine?: false;
}

export interface GlobalOptions {
  readonly provider?: string;
  readonly quiet?: true;
  readonly verbosity?: number;
}

/** What a command is given. To fail, it throws. */
export interface Cli {
  /** Adds a command by its whole path, such as `create cluster`. */
  command(path: string): Command;
  /** Loads the library. Commands import only types from it, so that starting stays quick. */
  kindred(needs?: LibraryNeeds): Promise<Kindred>;
  /** The installed addons. The first call loads them, and reports the broken ones. */
  addons(onEvent?: Emit): Promise<Addon[]>;
  /** Keys of the Extensions document that addons' flags have set. */
  readonly extensions: Record<string, unknown>;
  /** The cluster that `--name` picks. */
  cluster(name: string | undefined, needs?: LibraryNeeds): Promise<Cluster>;
  /** For every library call: cancels it on a signal, and shows its progress. */
  readonly call: { readonly signal: AbortSignal; readonly onEvent: Emit };
  /** For a command that has said all there is to say, and so fails without an error. */
  exitStatus: number;
  readonly host: Host;
  globals(): GlobalOptions;
  /** Data, to stdout. */
  print(line: string): void;
  printJson(value: unknown): void;
  /** The first row is the heading. */
  printTable(rows: readonly (readonly string[])[]): void;
  /** Messages, to stderr. */
  info(message: string): void;
  warn(message: string, remedy?: string): void;
}
