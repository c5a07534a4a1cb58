import {
  type Container,
  type ContainerSpec,
  hasCode,
  KindredError,
  type Network,
  type Subnet,
} from "@kindred/core";
import { createWithFixedAddress } from "@kindred/core/internal";
import { INVALID_OBJECT } from "../control/queue.ts";
import {
  byFamily,
  FAMILIES,
  hashedAddress,
  inRange,
  isHostOf,
  parseRange,
  type Addresses,
  type Family,
} from "./addresses.ts";
import type { Helpers, HelperSetup } from "./helpers.ts";
import { EXTRA_ADDRESS_LABEL } from "./labels.ts";
import { routingRuleset, type Listener } from "./routing.ts";

const PLACEMENT_ATTEMPTS = 8;

export interface BalancerRequest {
  readonly service: string;
  readonly setup: HelperSetup;
  /** Addresses that it must have. */
  readonly required: Addresses;
  /** Addresses that it had, and keeps if they are still free. */
  readonly previous: Addresses;
}

export function addressesOf({ networks, labels }: Container): Addresses {
  return byFamily([labels[EXTRA_ADDRESS_LABEL], ...networks.flatMap(({ ipv4, ipv6 }) => [ipv4, ipv6])]);
}

/** Keeps one running container per Service, on an address that lasts. */
export class Balancers {
  readonly #helpers: Helpers;
  #engineFixesIpv4 = true;

  constructor(helpers: Helpers) {
    this.#helpers = helpers;
  }

  async ensure(request: BalancerRequest, signal: AbortSignal): Promise<Container> {
    const { service, setup, required } = request;
    let found = await this.#helpers.find("lb", service, signal);
    if (found && !found.running) {
      // One that cannot start is replaced, and if the cause lasts, that reports it.
      found = await this.#helpers.start("lb", service, signal).catch(() => undefined);
    }
    const held = found ? addressesOf(found) : {};
    const suits = FAMILIES.every((family) => (required[family] ?? held[family]) === held[family]);
    if (found?.networks.some(({ name }) => name === setup.network) && suits) return found;

    const network = await this.#helpers.provider.networks.inspect(setup.network, { signal });
    if (!network) throw new KindredError("NOT_FOUND", `the network ${setup.network} does not exist`);
    // Before the old container goes, so that a mistyped address does not take a working Service down.
    for (const address of Object.values(required)) await this.#checkFree(address, network, request, signal);
    if (this.#helpers.has("lb", service)) await this.#helpers.remove("lb", service, signal);
    return this.#place(request, network, signal);
  }

  /** Resolves with whether it changed the routing of a balancer that it had routed before. */
  route(balancer: Container, listeners: readonly Listener[], signal: AbortSignal): Promise<boolean> {
    const extra = balancer.labels[EXTRA_ADDRESS_LABEL];
    return this.#helpers.load(balancer, routingRuleset(listeners, extra ? [extra] : []), signal);
  }

  async #checkFree(
    address: string,
    network: Network,
    request: BalancerRequest,
    signal: AbortSignal,
  ): Promise<void> {
    if (!isUsable(address, network)) {
      const subnets = network.subnets.map(({ cidr }) => cidr).join(" or ");
      throw new KindredError(
        INVALID_OBJECT,
        `loadBalancerIP ${address} is not usable on the network ${network.name}`,
        {
          remedy: `Choose a free address in ${subnets}.`,
        },
      );
    }
    const { containers } = this.#helpers.provider;
    const { name } = this.#helpers.spec("lb", request.service, request.setup);
    const others = (await containers.list({}, { signal })).filter((other) => other.name !== name);
    const inspected = await containers.inspect(
      others.map(({ id }) => id),
      { signal },
    );
    const holder = inspected.find((other) => Object.values(addressesOf(other)).includes(address));
    if (holder) throw addressInUse(address, holder.name);
  }

  async #place(request: BalancerRequest, network: Network, signal: AbortSignal): Promise<Container> {
    const { service, setup, required } = request;
    const spec = withIpv6Forwarding(this.#helpers.spec("lb", service, setup), network);
    const previous = byFamily(Object.values(request.previous).filter((address) => mayKeep(address, network)));
    for (let attempt = 0; ; attempt++) {
      const wanted = {
        ...ownChoice(network, [spec.name, attempt]),
        ...(attempt === 0 && previous),
        ...required,
      };
      try {
        return await this.#launch(service, spec, wanted, signal);
      } catch (error) {
        const moves = hasCode(error, "ADDRESS_IN_USE") && attempt < PLACEMENT_ATTEMPTS;
        if (!moves) throw error;
      }
    }
  }

  async #launch(
    service: string,
    spec: ContainerSpec,
    wanted: Addresses,
    signal: AbortSignal,
  ): Promise<Container> {
    const extra = this.#engineFixesIpv4 ? undefined : wanted.ipv4;
    try {
      if (extra === undefined) await createWithFixedAddress(this.#helpers.provider, spec, { wanted, signal });
      else await this.#createWithExtraAddress(spec, extra, wanted.ipv6, signal);
      return await this.#helpers.start("lb", service, signal);
    } catch (error) {
      // A container that was there already is adopted once a listing shows it.
      if (!hasCode(error, "NAME_IN_USE")) await this.#helpers.remove("lb", service, signal);
      if (!hasCode(error, "FIXED_ADDRESS_UNSUPPORTED") || extra !== undefined || !wanted.ipv4) throw error;
      this.#engineFixesIpv4 = false;
      return this.#launch(service, spec, wanted, signal);
    }
  }

  async #createWithExtraAddress(
    spec: ContainerSpec,
    extra: string,
    ipv6: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { provider } = this.#helpers;
    const claim = { [EXTRA_ADDRESS_LABEL]: extra };
    const labels = { ...spec.labels, ...claim };
    await createWithFixedAddress(provider, { ...spec, labels }, { wanted: { ipv6 }, signal });
    // Of two that claim one address at once, at least the later sees the other.
    const rival = (await provider.containers.list(claim, { signal })).find(({ name }) => name !== spec.name);
    if (rival) throw addressInUse(extra, rival.name);
  }
}

function subnetOf(network: Network, family: Family): Subnet | undefined {
  return network.subnets.find(({ cidr }) => parseRange(cidr)?.family === family);
}

function isUsable(address: string, network: Network): boolean {
  return network.subnets.some(({ cidr, gateway }) => isHostOf(address, cidr) && address !== gateway);
}

/** An address from cloud-provider-kind lies where the engine would hand it out again. */
function mayKeep(address: string, network: Network): boolean {
  const subnet = subnetOf(network, "ipv4");
  const dynamic = subnet && (subnet.dynamicRange ?? firstQuarter(subnet.cidr));
  return isUsable(address, network) && !(dynamic && inRange(address, dynamic));
}

function firstQuarter(cidr: string): string {
  return cidr.replace(/\d+$/, (bits) => String(Math.min(Number(bits) + 2, 32)));
}

/** Core picks addresses only on a network that sets some aside, which those made by kind do not. */
function ownChoice(network: Network, seed: unknown): Addresses {
  if (subnetOf(network, "ipv4")?.dynamicRange !== undefined) return {};
  return byFamily(network.subnets.map(({ cidr }) => hashedAddress(cidr, seed)));
}

/** Sysctls cannot be set later, and a Service may gain a family at any time. */
function withIpv6Forwarding(spec: ContainerSpec, network: Network): ContainerSpec {
  if (!subnetOf(network, "ipv6")) return spec;
  const ipv6 = { "net.ipv6.conf.all.forwarding": "1", "net.ipv6.conf.all.ndisc_notify": "1" };
  return { ...spec, sysctls: { ...spec.sysctls, ...ipv6 } };
}

function addressInUse(address: string, holder: string): KindredError {
  return new KindredError("ADDRESS_IN_USE", `the container ${holder} holds ${address}`, {
    remedy: "Choose another address.",
  });
}
