import { randomBytes, randomInt } from "node:crypto";
import type {
  Container,
  ContainerSpec,
  Labels,
  NetworkSpec,
  Provider,
  ProviderErrorCode,
} from "@kindred/core/provider";

export interface ConformanceOptions {
  readonly provider: Provider;
  /** An image in the engine's store that holds busybox. */
  readonly image: string;
  /** Another image in the store, with different content. */
  readonly otherImage: string;
  /** Pauses a container, as a user would. Without it, the tests of paused containers are reported as skipped. */
  readonly pause?: (container: string) => Promise<unknown>;
  /** A CDI device of the engine's machine, and a path that its spec adds. Without it, that test is reported as skipped. */
  readonly cdiDevice?: { readonly name: string; readonly path: string };
  /** A registry to pull from. Without it, the tests of `pull` are reported as skipped. */
  readonly registry?: {
    /** An image that the registry has and the engine lacks. The suite leaves it in the engine. */
    readonly present: string;
    /** An image that the registry lacks. */
    readonly absent: string;
  };
}

/** A process that does nothing, and as PID 1 ignores the stop signal. */
export const IDLE = ["sleep", "3600"];

/** The provider under test. What is made through this has a name of its own, and is removed at the end. */
export class Subject {
  readonly provider: Provider;
  readonly options: ConformanceOptions;
  readonly labels: Labels;
  readonly #run = randomBytes(4).toString("hex");
  readonly #networks: string[] = [];
  readonly #secondOctet = randomInt(128, 240);
  #count = 0;

  constructor(options: ConformanceOptions) {
    this.provider = options.provider;
    this.options = options;
    this.labels = { "io.kindred.conformance": this.#run };
  }

  name(): string {
    return `conformance-${this.#run}-${++this.#count}`;
  }

  spec(fields: Partial<ContainerSpec> = {}): ContainerSpec {
    const labels = { ...this.labels, ...fields.labels };
    return { name: this.name(), image: this.options.image, argv: IDLE, ...fields, labels };
  }

  /** Resolves with the container's name. */
  async created(fields?: Partial<ContainerSpec>): Promise<string> {
    const spec = this.spec(fields);
    await this.provider.containers.create(spec, {});
    return spec.name;
  }

  async started(fields?: Partial<ContainerSpec>): Promise<string> {
    const name = await this.created(fields);
    await this.provider.containers.start(name, {});
    return name;
  }

  async inspect(container: string): Promise<Container | undefined> {
    return (await this.provider.containers.inspect([container], {}))[0];
  }

  /** The output of a command that must succeed. */
  async output(container: string, ...argv: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await this.provider.containers.exec(container, { argv }, {});
    if (exitCode !== 0) throw new Error(`${argv.join(" ")} exited with ${exitCode}: ${stderr}`);
    return stdout.trimEnd();
  }

  /** The start of an unused IPv4 /24 and of an IPv6 /64, to which an address's last part can be added. */
  prefixes(): { ipv4: string; ipv6: string } {
    const index = ++this.#count;
    return { ipv4: `10.${this.#secondOctet}.${index}.`, ipv6: `fd6b:${this.#secondOctet}:${index}::` };
  }

  /** Resolves with the network's name. */
  async network(fields: Partial<NetworkSpec> = {}): Promise<string> {
    const spec = { name: this.name(), subnets: [{ cidr: `${this.prefixes().ipv4}0/24` }], ...fields };
    this.#networks.push(spec.name);
    await this.provider.networks.create(spec, {});
    return spec.name;
  }

  async cleanUp(): Promise<void> {
    const { containers, volumes, networks } = this.provider;
    await Promise.all((await containers.list(this.labels, {})).map(({ id }) => containers.remove(id, {})));
    for (const { name } of await volumes.list(this.labels, {})) await volumes.remove(name, {});
    for (const name of new Set(this.#networks)) await networks.remove(name, {});
  }
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** For `expect(…).rejects.toMatchObject`. */
export function code(expected: ProviderErrorCode): { code: string } {
  return { code: expected };
}

/** For `vi.waitFor`. */
export const PATIENTLY = { timeout: 30_000, interval: 100 };
