import type { CallOptions } from "../base/events.ts";

/** A port of the host that leads to a port of a node, or of a Service. */
export interface PublishedPort {
  readonly address: string;
  readonly hostPort: number;
  readonly protocol: "tcp" | "udp" | "sctp";
  /** Empty for a Service's port. */
  readonly node: string;
  /** `NAMESPACE/NAME`, for a Service's port. */
  readonly service?: string;
  /** The node's port, or the Service's. */
  readonly nodePort: number;
  /** The API server's, one that the cluster was created with, one from `addPort`, or a LoadBalancer Service's. */
  readonly origin: "api" | "config" | "added" | "service";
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

/** A port that was added to a cluster after its creation. */
export type AddedPort = Omit<PublishedPort, "origin" | "service">;
