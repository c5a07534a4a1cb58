import type { ContainerSpec, EngineInfo, Image, Provider } from "@kindred/core/provider";

export interface FakeOptions {
  /** Defaults to `fake`. */
  readonly name?: string;
  /** The images in the engine's store. A string is an image's only name. */
  readonly images?: readonly (string | FakeImage)[];
  /** The images that can be pulled. */
  readonly registry?: readonly (string | FakeImage)[];
  /** Laid over the facts of a rootful engine on cgroup v2 that has every capability. It refuses what it lacks. */
  readonly info?: Partial<EngineInfo>;
  /** Answers a command. What it leaves out is an exit code of 0 and no output. */
  readonly exec?: (command: FakeCommand) => FakeAnswer | undefined | Promise<FakeAnswer | undefined>;
  /** The lines that a container writes to its console each time it starts. */
  readonly logs?: (container: FakeContainer) => readonly string[];
  /** A running container's processes. Defaults to its `argv`. */
  readonly processes?: (container: FakeContainer) => readonly string[];
}

export interface FakeImage extends Partial<Image> {
  readonly names: readonly string[];
  /** The text of each file, by absolute path. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface FakeCommand {
  readonly container: FakeContainer;
  readonly argv: readonly string[];
  /** All of the command's input. */
  readonly stdin: Buffer;
  readonly signal?: AbortSignal | undefined;
}

export interface FakeAnswer {
  readonly exitCode?: number;
  readonly stdout?: string | Uint8Array;
  readonly stderr?: string;
}

/** The inside of a container. */
export interface FakeContainer {
  readonly spec: ContainerSpec;
  readonly running: boolean;
  readFile(path: string): string | undefined;
  writeFile(path: string, content: string | Uint8Array): void;
  /** Writes a line to the console. */
  log(line: string): void;
  /** Freezes it, as a user's `docker pause` does. */
  pause(): void;
  /** Ends the container's main process. */
  exit(code: number): void;
}

export interface FakeProvider extends Provider {
  /** Throws if there is no such container. */
  container(name: string): FakeContainer;
}
