import {
  ignoring,
  messageOf,
  parseReport,
  readNetwork,
  type Cancel,
  type Network,
  type Networks,
} from "@kindred/provider-kit";
import * as z from "zod/mini";

const MTU = "com.docker.network.driver.mtu";
const USUAL_MTU = "1500";
const MASQUERADE = "com.docker.network.bridge.enable_ip_masquerade";

const Candidate = z.object({
  Id: z.string(),
  Name: z.string(),
  Containers: z.nullish(z.record(z.string(), z.unknown())),
});

const Settings = z.object({
  Attachable: z.optional(z.boolean()),
  EnableIPv4: z.optional(z.boolean()),
  Scope: z.optional(z.string()),
  ConfigFrom: z.nullish(z.object({ Network: z.optional(z.string()) })),
  IPAM: z.nullish(
    z.object({
      Driver: z.optional(z.string()),
      Options: z.nullish(z.record(z.string(), z.unknown())),
      Config: z.nullish(
        z.array(z.object({ AuxiliaryAddresses: z.nullish(z.record(z.string(), z.unknown())) })),
      ),
    }),
  ),
});

export function readDockerNetwork(report: unknown): Network {
  const network = readNetwork(report);
  const { Attachable, EnableIPv4, Scope, ConfigFrom, IPAM } = parseReport(Settings, report);
  const extras = [IPAM?.Options, ...(IPAM?.Config ?? []).map((pool) => pool.AuxiliaryAddresses)];
  const hasDefaultSettings =
    network.driver === "bridge" &&
    network.options[MASQUERADE] === "true" &&
    // Newer daemons list the IP families among the options.
    Object.keys(network.options).every(
      (key) => key === MASQUERADE || key === MTU || /\.enable_ipv[46]$/.test(key),
    ) &&
    Scope === "local" &&
    IPAM?.Driver === "default" &&
    EnableIPv4 !== false &&
    !Attachable &&
    !ConfigFrom?.Network &&
    extras.every((extra) => Object.keys(extra ?? {}).length === 0);
  return { ...network, hasDefaultSettings };
}

/** The reports on all networks whose name contains this one. */
export type FindNetworks = (name: string, options: Cancel) => Promise<unknown[]>;

/** Adds docker's defaults to new networks, and copes with the duplicates that docker before 25 lets a race make. */
export function dockerNetworks(networks: Networks, find: FindNetworks): Networks {
  /** Every process that sees the duplicates keeps the same one: one in use, or else the lowest ID. */
  async function removeDuplicates(name: string, options: Cancel): Promise<string | undefined> {
    const [kept, ...others] = (await find(name, options))
      .map((report) => parseReport(Candidate, report))
      .filter(({ Name }) => Name === name)
      .map(({ Id, Containers }) => ({ id: Id, idle: Object.keys(Containers ?? {}).length === 0 }))
      .sort((a, b) => Number(a.idle) - Number(b.idle) || a.id.localeCompare(b.id));
    for (const { id } of others) await networks.remove(id, options).catch(ignoring("NETWORK_IN_USE"));
    return kept?.id;
  }

  /** The daemon's MTU setting applies only to its default network. */
  async function daemonMtu(options: Cancel): Promise<string | undefined> {
    return (await networks.inspect("bridge", options))?.options[MTU];
  }

  /** An unusual MTU is a default setting only if it is the daemon's. */
  async function withMtuJudged(network: Network, options: Cancel): Promise<Network> {
    const mtu = network.options[MTU] ?? USUAL_MTU;
    if (!network.hasDefaultSettings || mtu === USUAL_MTU) return network;
    return { ...network, hasDefaultSettings: mtu === (await daemonMtu(options)) };
  }

  return {
    ...networks,
    async list(labels, options) {
      const listed = (await networks.list?.(labels, options)) ?? [];
      return Promise.all(listed.map((network) => withMtuJudged(network, options)));
    },
    async inspect(name, options) {
      try {
        const network = await networks.inspect(name, options);
        return network && (await withMtuJudged(network, options));
      } catch (error) {
        if (!messageOf(error).includes("is ambiguous")) throw error;
        const id = await removeDuplicates(name, options);
        return id === undefined ? undefined : networks.inspect(id, options);
      }
    },
    async create(spec, options) {
      const mtu = await daemonMtu(options);
      const defaults = { [MASQUERADE]: "true", ...(mtu === undefined ? {} : { [MTU]: mtu }) };
      await networks.create({ ...spec, options: { ...defaults, ...spec.options } }, options);
    },
  };
}
