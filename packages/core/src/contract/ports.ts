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

/** A port that was added to a cluster after its creation. */
export type AddedPort = Omit<PublishedPort, "origin" | "service">;
