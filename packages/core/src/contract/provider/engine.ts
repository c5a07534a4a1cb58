export type { Cancel } from "../../base/cancel.ts";

export type Labels = Readonly<Record<string, string>>;

/** A stream of bytes. Failures surface while it is read, and leaving the loop early releases it. */
export type Bytes = AsyncIterable<Uint8Array>;

export interface EngineVersion {
  readonly version: string;
  /** How the engine is reached, for people: a program's name or a socket's address. */
  readonly via: string;
}

/** Facts about the machine that runs the containers, which may not be this one. */
export interface EngineInfo extends EngineVersion {
  /** As images name it: `amd64`, `arm64`. */
  readonly architecture: string;
  /** Its kernel's release. With it, core can tell that the engine is in a virtual machine. */
  readonly kernel?: string | undefined;
  readonly rootless: boolean;
  readonly cgroupVersion: 1 | 2;
  /** The cgroup controllers that containers can use. Absent if the engine does not say. */
  readonly cgroupControllers?: readonly string[];
  /** What manages the engine's cgroups: `systemd`, `cgroupfs` or `none`. */
  readonly cgroupManager?: string;
  readonly cpus?: number;
  readonly memoryBytes?: number;
  /** The name or address of the engine's machine, if that is not this one. */
  readonly host?: string | undefined;
  /** Proxies that the engine's own configuration gives to containers. */
  readonly proxy?: ProxySettings;
  /** Where its machine keeps CDI specs, each folder overriding those before it. Without any, it has no CDI. */
  readonly cdiSpecDirs?: readonly string[] | undefined;
  readonly capabilities: Capabilities;
  /** The engine's own report, for exported logs. It must hold no secrets. */
  readonly raw: unknown;
}

/** Which of several engines of one kind a provider has settled on. */
export interface EngineLocation {
  /** Laid over the environment, they lead to this engine whatever becomes the default. An empty one is unset. */
  readonly variables: Readonly<Record<string, string>>;
  /** As in `EngineInfo`. */
  readonly host?: string | undefined;
}

export interface ProxySettings {
  readonly httpProxy?: string;
  readonly httpsProxy?: string;
  readonly noProxy?: string;
}

/** What engines differ in. */
export interface Capabilities {
  /** `copyIn` and `copyOut` work on a container that is not running. */
  readonly copiesWhileStopped: boolean;
  /** Containers can be given a fixed address, on a network created with an explicit subnet. */
  readonly fixedAddresses: boolean;
  /** It does not seed a volume whose mount says `empty`. */
  readonly leavesVolumesEmpty?: boolean;
  /** It enforces a container's `limits`. */
  readonly limitsResources?: boolean;
  /** It gives a machine its `devices`. */
  readonly passesDevices?: boolean;
  /** It has `containers.setLimits`, whose limits outlast a restart. */
  readonly changesLimits?: boolean;
  /** The engine can pick a free host port. */
  readonly picksHostPorts: boolean;
  /** Published ports open on this machine, so a port that is free here is free for the engine. */
  readonly publishesLocally: boolean;
}
