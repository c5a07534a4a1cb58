import type { CallOptions } from "../base/events.ts";

/** A port of the host that leads to a port of a node. */
export interface PublishedPort {
  readonly address: string;
  readonly hostPort: number;
  readonly protocol: "tcp" | "udp" | "sctp";
  readonly node: string;
  readonly nodePort: number;
  /** The API server's, one that the cluster was created with, or one from `addPort`. */
  readonly origin: "api" | "config" | "added";
}

export interface AddPortOptions extends CallOptions {
  readonly hostPort: number;
  readonly nodePort: number;
  /** Defaults to `tcp`. */
  readonly protocol?: "tcp" | "udp" | undefined;
  /** The host's address to listen on. Defaults to loopback. */
  readonly address?: string | undefined;
  /** Defaults to the first control plane. */
  readonly node?: string | undefined;
}

export interface PortOperations {
  /** Sorted by host port. */
  ports(options?: CallOptions): Promise<PublishedPort[]>;
  /** Publishes a port of a running node, with no restart. Adding the same port again succeeds. */
  addPort(options: AddPortOptions): Promise<PublishedPort>;
  /** Resolves with the added ports that matched, which may be none. */
  removePort(
    hostPort: number,
    options?: CallOptions & Pick<AddPortOptions, "protocol" | "address">,
  ): Promise<PublishedPort[]>;
}
