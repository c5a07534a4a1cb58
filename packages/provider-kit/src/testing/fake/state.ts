import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import {
  KindredError,
  type Attachment,
  type Cancel,
  type ContainerSpec,
  type Labels,
  type Network,
  type PortMapping,
} from "@kindred/core/provider";
import { Files, type Tree } from "./files.ts";
import type { FakeContainer, FakeImage } from "./types.ts";

/** All that the fake engine holds. */
export class State {
  readonly containers = new Set<StoredContainer>();
  readonly networks = new Map<string, Network>();
  readonly volumes = new Map<string, { labels: Labels; files: Tree }>();
  readonly images: FakeImage[] = [];

  find(container: string): StoredContainer | undefined {
    return [...this.containers].find(({ id, spec }) => id === container || spec.name === container);
  }

  get(container: string): StoredContainer {
    const found = this.find(container);
    if (!found) throw new KindredError("NOT_FOUND", `There is no container "${container}"`);
    return found;
  }
}

export class StoredContainer implements FakeContainer {
  readonly id = newId();
  readonly createdAt = new Date(now()).toISOString();
  spec: ContainerSpec;
  readonly files = new Files();
  readonly volumes: { name: string; target: string; unnamed: boolean }[] = [];
  readonly console: { time: number; line: string }[] = [];
  /** Emits `change` when there is more on the console, or no more to come. */
  readonly events = new EventEmitter().setMaxListeners(0);
  running = false;
  paused = false;
  startedAt: string | undefined;
  exitCode: number | undefined;
  /** As on docker, a network that is made again is another one. */
  networkId: string | undefined;
  attachment: Attachment | undefined;
  ports: readonly PortMapping[];

  constructor(spec: ContainerSpec) {
    this.spec = spec;
    this.attachment = spec.network;
    this.ports = spec.ports ?? [];
  }

  readFile(path: string): string | undefined {
    const content = this.files.get(path)?.content;
    return content === undefined ? undefined : Buffer.from(content).toString();
  }

  writeFile(path: string, content: string | Uint8Array): void {
    this.files.set(path, { mode: 0o644, uid: 0, gid: 0, content });
  }

  log(line: string): void {
    this.console.push({ time: now(), line });
    this.events.emit("change");
  }

  pause(): void {
    this.paused = this.running;
  }

  exit(code: number): void {
    if (!this.running) return;
    this.running = this.paused = false;
    this.exitCode = code;
    this.attachment = this.spec.network;
    this.ports = this.spec.ports ?? [];
    this.events.emit("change");
  }
}

export function newId(): string {
  return randomBytes(32).toString("hex");
}

let lastTime = 0;

/** A clock that never gives the same millisecond twice, so that events keep their order. */
export function now(): number {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime;
}

/** Begins each call. Like a real engine's, it lets other calls run first. */
export async function beginCall({ signal }: Cancel): Promise<void> {
  await Promise.resolve();
  signal?.throwIfAborted();
}
