import {
  KindredError,
  OWNER_LABEL,
  type Container,
  type ContainerSpec,
  type ContainerSummary,
  type Provider,
} from "@kindred/core";
import { loadRuleset, routerSpec, type Ruleset } from "@kindred/core/addon";
import { digest } from "../digest.ts";
import { SERVICE_LABEL, VERSION_LABEL } from "./labels.ts";

/** `lb` holds a Service's address. `ports` publishes it on the host, and can be replaced without harm. */
export type Role = "lb" | "ports";
const ROLES: readonly Role[] = ["lb", "ports"];

/** Where a cluster's helper containers go, and what they are made from. */
export interface HelperSetup {
  readonly image: string;
  /** The image is the nodes', which an upgrade changes. */
  readonly followsNodes?: boolean;
  readonly network: string;
  readonly restart: NonNullable<ContainerSpec["restart"]>;
}

interface Known {
  readonly container: Container;
  /** The digest of the ruleset that it was last given. */
  loaded?: string | undefined;
  /** The host ports that have been seen to lead to it. */
  readonly traced: Set<string>;
  /** The engine must be asked again. */
  stale?: boolean;
}

/** One cluster's helper containers. It remembers what it saw, so that a steady Service costs no engine call. */
export class Helpers {
  readonly provider: Provider;
  readonly #cluster: string;
  readonly #known = new Map<string, Known>();
  #listed = new Map<string, ContainerSummary>();

  constructor(provider: Provider, cluster: string) {
    this.provider = provider;
    this.#cluster = cluster;
  }

  /** Takes a listing of the containers, and returns the Services whose containers are not as remembered. */
  observe(listing: readonly ContainerSummary[]): string[] {
    const before = this.#listed;
    this.#listed = new Map(listing.map((container) => [container.name, container]));
    const names = new Set([...before.keys(), ...this.#listed.keys(), ...this.#known.keys()]);
    return [...names].flatMap((name) => {
      const expected = this.#known.get(name)?.container ?? before.get(name);
      const found = this.#listed.get(name);
      if (expected?.id === found?.id && expected?.running === found?.running) return [];
      // The listing may be older than what is remembered, so it proves nothing by itself.
      this.#markStale(name);
      return (found ?? expected)?.labels[SERVICE_LABEL] ?? [];
    });
  }

  has(role: Role, service: string): boolean {
    const name = this.#name(role, service);
    return this.#known.has(name) || this.#listed.has(name);
  }

  /** Makes the next `find` ask the engine. */
  markStale(service: string): void {
    for (const role of ROLES) this.#markStale(this.#name(role, service));
  }

  async find(role: Role, service: string, signal: AbortSignal): Promise<Container | undefined> {
    if (!this.has(role, service)) return undefined;
    const known = this.#known.get(this.#name(role, service));
    return known && !known.stale ? known.container : this.#inspect(role, service, signal);
  }

  spec(role: Role, service: string, setup: HelperSetup): ContainerSpec {
    return routerSpec({
      name: this.#name(role, service),
      image: setup.image,
      labels: { [OWNER_LABEL]: this.#cluster, [SERVICE_LABEL]: service, [VERSION_LABEL]: "1" },
      network: { name: setup.network },
      restart: setup.restart,
    });
  }

  async start(role: Role, service: string, signal: AbortSignal): Promise<Container> {
    const name = this.#name(role, service);
    await this.provider.containers.start(name, { signal });
    const container = await this.#inspect(role, service, signal);
    if (container?.running) return container;
    throw new KindredError("NOT_RUNNING", `the container ${name} stopped as soon as it started`);
  }

  /** Resolves with whether it replaced a different ruleset. */
  async load(container: Container, ruleset: Ruleset, signal: AbortSignal): Promise<boolean> {
    const known = this.#known.get(container.name);
    const [previous, next] = [known?.loaded, digest(ruleset, 32)];
    if (previous === next) return false;
    if (known) delete known.loaded;
    await loadRuleset(this.provider, container, { ruleset, signal });
    if (known) known.loaded = next;
    return previous !== undefined;
  }

  /** The caller adds to this set, which lasts for as long as the container runs. */
  tracedPorts({ name }: Container): Set<string> {
    return this.#known.get(name)?.traced ?? new Set();
  }

  async remove(role: Role, service: string, signal: AbortSignal): Promise<void> {
    const name = this.#name(role, service);
    await this.provider.containers.remove(name, { signal });
    this.#known.delete(name);
    this.#listed.delete(name);
  }

  async #inspect(role: Role, service: string, signal: AbortSignal): Promise<Container | undefined> {
    const name = this.#name(role, service);
    const [container] = await this.provider.containers.inspect([name], { signal });
    const before = this.#known.get(name);
    if (container) {
      const sameRun =
        before?.container.id === container.id && before.container.startedAt === container.startedAt;
      this.#known.set(
        name,
        sameRun ? { ...before, container, stale: false } : { container, traced: new Set() },
      );
    } else {
      this.#known.delete(name);
      this.#listed.delete(name);
    }
    return container;
  }

  #markStale(name: string): void {
    const known = this.#known.get(name);
    if (known) known.stale = true;
  }

  #name(role: Role, service: string): string {
    const name = service.slice(service.indexOf("/") + 1).slice(0, 30);
    return `kindred-${role}-${name}-${digest([this.#cluster, service], 10)}`;
  }
}
