import { addressAt, overlaps, rangeOf } from "@kindred/core/addon";
import { KindredError, type Attachment, type Networks, type Subnet } from "@kindred/core/provider";
import { hasLabels } from "../../dialect/labels.ts";
import { newId, beginCall, type State } from "./state.ts";

export function fakeNetworks(state: State): Networks {
  const isFree = (cidr: string): boolean =>
    [...state.networks.values()].every(({ subnets }) =>
      subnets.every((subnet) => !overlaps(rangeOf(subnet.cidr), rangeOf(cidr))),
    );

  return {
    async list(wanted, options) {
      await beginCall(options);
      return [...state.networks.values()].filter(({ labels }) => hasLabels(labels, wanted));
    },

    async inspect(name, options) {
      await beginCall(options);
      return state.networks.get(name);
    },

    async create({ name, subnets, labels = {}, options = {}, internal = false }, cancel) {
      await beginCall(cancel);
      if (state.networks.has(name)) throw new KindredError("NAME_IN_USE", `Network "${name}" exists`);
      const taken = subnets.find(({ cidr }) => !isFree(cidr));
      if (taken) throw new KindredError("SUBNET_IN_USE", `Another network overlaps ${taken.cidr}`);
      const pool = Array.from({ length: 14 }, (_, index) => ({ cidr: `172.${18 + index}.0.0/16` }));
      const picked: Subnet[] = subnets.some(isIpv4)
        ? []
        : pool.filter(({ cidr }) => isFree(cidr)).slice(0, 1);
      const all = [...picked, ...subnets].map((subnet) => ({
        ...subnet,
        gateway: subnet.gateway ?? addressAt(rangeOf(subnet.cidr), 1n),
      }));
      state.networks.set(name, {
        id: newId(),
        name,
        driver: "bridge",
        subnets: all,
        labels,
        options,
        internal,
        hasDefaultSettings: Object.keys(options).length === 0,
      });
    },

    async remove(network, options) {
      await beginCall(options);
      const found = [...state.networks.values()].find(({ id, name }) => id === network || name === network);
      if (!found) return;
      if ([...state.containers].some(({ running, spec }) => running && spec.network?.name === found.name)) {
        throw new KindredError("NETWORK_IN_USE", `Network "${found.name}" has containers`);
      }
      state.networks.delete(found.name);
    },
  };
}

/** Gives a starting container its addresses: those it asks for, or else the lowest that are free. */
export function attach(state: State, wanted: Attachment): Attachment {
  const network = state.networks.get(wanted.name);
  if (!network) throw new KindredError("NOT_FOUND", `There is no network "${wanted.name}"`);
  const taken = new Set([
    ...network.subnets.map(({ gateway }) => gateway),
    ...[...state.containers].flatMap(({ running, attachment }) =>
      running ? [attachment?.ipv4, attachment?.ipv6] : [],
    ),
  ]);

  const choose = (subnet: Subnet | undefined, fixed: string | undefined): string | undefined => {
    if (fixed === undefined) {
      if (!subnet) return undefined;
      const range = rangeOf(subnet.dynamicRange ?? subnet.cidr);
      let offset = 1n;
      while (taken.has(addressAt(range, offset))) offset++;
      return addressAt(range, offset);
    }
    if (!subnet || !overlaps(rangeOf(fixed), rangeOf(subnet.cidr))) {
      throw new KindredError("FIXED_ADDRESS_UNSUPPORTED", `${fixed} is outside network "${network.name}"`);
    }
    if (taken.has(fixed)) throw new KindredError("ADDRESS_IN_USE", `Another container has ${fixed}`);
    return fixed;
  };

  const ipv6Subnet = network.subnets.find((subnet) => !isIpv4(subnet));
  return {
    name: wanted.name,
    ipv4: choose(network.subnets.find(isIpv4), wanted.ipv4),
    ipv6: choose(ipv6Subnet, wanted.ipv6),
  };
}

function isIpv4({ cidr }: Subnet): boolean {
  return !cidr.includes(":");
}
