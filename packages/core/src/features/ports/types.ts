import type { CallOptions } from "../../base/events.ts";
import type { PublishedPort } from "../../contract/ports.ts";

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
