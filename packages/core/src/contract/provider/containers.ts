import type { Writable } from "node:stream";
import type { Cancel } from "../../base/cancel.ts";
import type { Bytes, Labels } from "./engine.ts";

/** Each `container` argument is a name or an ID. A missing one rejects with `NOT_FOUND`, unless noted. */
export interface Containers {
  /** Containers, stopped ones too, that have all the labels. An empty value matches any value. */
  list(labels: Labels, options: Cancel): Promise<ContainerSummary[]>;
  /** Containers that do not exist are left out of the result. */
  inspect(containers: readonly string[], options: Cancel): Promise<Container[]>;
  /**
   * Creates a container without starting it, and returns its ID. It never pulls.
   * Rejects with `NAME_IN_USE`, or with `NOT_FOUND` for a missing image.
   */
  create(spec: ContainerSpec, options: Cancel): Promise<string>;
  /**
   * Starting a running container succeeds. Either this or `create` rejects with `PORT_IN_USE`,
   * `ADDRESS_IN_USE`, `FIXED_ADDRESS_UNSUPPORTED` or, for a missing network, `NOT_FOUND`, as the engine
   * finds out.
   */
  start(container: string, options: Cancel): Promise<void>;
  /**
   * Sends the image's stop signal, and kills the container after the grace period. It then stays
   * stopped, whatever its restart policy. Stopping a stopped container succeeds.
   */
  stop(container: string, options: Cancel & { readonly graceSeconds: number }): Promise<void>;
  /** Lets a paused container go on. It succeeds if the container is not paused. */
  unpause?(container: string, options: Cancel): Promise<void>;
  /**
   * Attaches a stopped container anew to a network that was removed and made again. An engine that finds
   * networks by name at each start does not need it.
   */
  reattach?(container: string, attachment: Attachment, options: Cancel): Promise<void>;
  /**
   * Gives a container these limits from now on, and leaves one that is absent as it is. Called only on a provider that has
   * the capability `changesLimits`.
   */
  setLimits?(container: string, limits: Limits, options: Cancel): Promise<void>;
  /** Renames a stopped container, which keeps its ID, labels and volumes. Rejects with `NAME_IN_USE`. */
  rename?(container: string, name: string, options: Cancel): Promise<void>;
  /**
   * Kills and removes a container, with the unnamed volumes that were made for it and that no other container
   * mounts. Removing one that is gone succeeds.
   */
  remove(container: string, options: Cancel): Promise<void>;
  /** Resolves with any exit code; a missing program gives 126 or 127. Rejects with `NOT_RUNNING`. */
  exec(container: string, command: Command, options: Cancel): Promise<CommandResult>;
  /** The console output, line by line. With `follow`, it ends when the container stops. */
  logs(container: string, options: Cancel & LogOptions): AsyncIterable<string>;
  /** The command line of each process, found without running anything in the container. */
  processes(container: string, options: Cancel): Promise<string[]>;
  /** Unpacks a tar archive into a directory that exists, through volumes, keeping owners and modes. */
  copyIn(container: string, directory: string, archive: Bytes, options: Cancel): Promise<void>;
  /** A tar archive whose top entry is the last part of `path`. A missing path is `NOT_FOUND`. */
  copyOut(container: string, path: string, options: Cancel): Bytes;
}

export interface ContainerSpec {
  readonly name: string;
  readonly image: string;
  /** Such as `linux/arm64`. It is given only when it is not the engine's own. */
  readonly platform?: string | undefined;
  readonly labels?: Labels;
  readonly hostname?: string;
  /** Replaces the image's entrypoint and its command. */
  readonly argv?: readonly string[];
  /** Values may be secrets, so they must stay out of every command line. */
  readonly env?: Readonly<Record<string, string>>;
  readonly user?: string;
  /** Containers on a network resolve each other's names. Without one, there is only loopback. */
  readonly network?: Attachment;
  readonly ports?: readonly PortMapping[];
  readonly mounts?: readonly Mount[];
  readonly sysctls?: Readonly<Record<string, string>>;
  /** Linux capabilities to add, such as `NET_ADMIN`. */
  readonly capabilities?: readonly string[];
  /** Given only to a provider that has the capability `limitsResources`. */
  readonly limits?: Limits;
  /** Given only for a machine, and to a provider that has the capability `passesDevices`. */
  readonly devices?: readonly Device[];
  /**
   * The container is a machine: it boots systemd as PID 1 and runs containers of its own. The provider
   * supplies what that takes on its engine: privileges, a console, a private cgroup namespace, no
   * process limit, and volumes that allow programs and devices.
   */
  readonly machine?: boolean;
  /** `once` asks for the nearest thing to surviving an engine restart without ever crash-looping. */
  readonly restart?: "never" | "once" | "always";
}

/** What a container may use. One that is absent is not limited. */
export interface Limits {
  /** In cores, which may be a fraction. */
  readonly cpus?: number | undefined;
  readonly memoryBytes?: number | undefined;
}

/** One that the engine's machine lacks fails `create` or `start`. */
export type Device =
  /** `source` is a device, a folder of devices or a link to either, on the engine's machine. */
  | { readonly type: "host"; readonly source: string; readonly target: string }
  /** Such as `nvidia.com/gpu=all`. Given only if the engine has `cdiSpecDirs`. */
  | { readonly type: "cdi"; readonly name: string };

/** A container's place on a network. In a spec, an address that is given is fixed. */
export interface Attachment {
  readonly name: string;
  readonly ipv4?: string;
  readonly ipv6?: string;
}

export interface PortMapping {
  readonly containerPort: number;
  readonly protocol: "tcp" | "udp" | "sctp";
  /** An IP address without brackets. Engines may report a wildcard as the empty string. */
  readonly hostAddress: string;
  /** Absent when the engine is to pick one, or has not yet. */
  readonly hostPort?: number;
  /** In a report, on a port that is open on every address of another machine: that machine's name or address. */
  readonly remoteHost?: string;
}

export type Mount = BindMount | VolumeMount | TmpfsMount;

export interface BindMount {
  readonly type: "bind";
  /** An absolute path on the engine's machine. */
  readonly source: string;
  readonly target: string;
  readonly readOnly?: boolean;
  readonly selinuxRelabel?: boolean;
  readonly propagation?: "rslave" | "rshared";
}

/** An empty volume is seeded from the image. One without a name lives as long as its container. */
export interface VolumeMount {
  readonly type: "volume";
  readonly name?: string;
  readonly target: string;
  /** For one without a name, so that it can be found if a prune takes its container and leaves it. */
  readonly labels?: Labels;
  /** One without a name is not seeded. Given only to a provider that has the capability `leavesVolumesEmpty`. */
  readonly empty?: boolean;
  /** For one with a name. */
  readonly readOnly?: boolean;
}

export interface TmpfsMount {
  readonly type: "tmpfs";
  readonly target: string;
}

export interface ContainerSummary {
  readonly id: string;
  readonly name: string;
  readonly labels: Labels;
  readonly running: boolean;
  /** Its processes are frozen. It still counts as running, but `exec` rejects with `NOT_RUNNING`. */
  readonly paused?: boolean;
}

export interface Container extends ContainerSummary {
  readonly image: string;
  /** The ID of its image, as `sha256:` and a digest. The name may have been given to another image since. */
  readonly imageId?: string | undefined;
  /** When it was created, by the engine's clock, in RFC 3339 form. */
  readonly createdAt?: string;
  /** When it last started, by the engine's clock, in RFC 3339 form. */
  readonly startedAt?: string;
  /** Set once it has run and stopped. */
  readonly exitCode?: number;
  /** The networks are listed even while it is stopped; their addresses may not be. */
  readonly networks: readonly Attachment[];
  readonly ports: readonly PortMapping[];
  readonly volumes: readonly {
    readonly name: string;
    readonly target: string;
    /** Its folder on the engine's machine. With it, a remade node's files are linked, not copied. */
    readonly source?: string | undefined;
  }[];
  /** As they are now. Only a provider that has the capability `changesLimits` must tell. */
  readonly limits?: Limits;
  /** The engine's own report, for exported logs. */
  readonly raw: unknown;
}

export interface Command {
  readonly argv: readonly string[];
  /** Closed at its end. A program may exit without reading all of it; its last output may then be lost. */
  readonly stdin?: string | Bytes;
  /** Receives the output as it comes, in place of the result. It is not ended. */
  readonly stdout?: Writable;
  /** The same for the error output. A provider that cannot pass it on as it comes leaves it in the result. */
  readonly stderr?: Writable;
}

export interface CommandResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface LogOptions {
  readonly follow?: boolean;
  /** Skips what was written before this time: a container's `startedAt`. */
  readonly since?: string | undefined;
}
