import { ignoring, messageOf, parseReport, type Cancel, type Networks } from "@kindred/provider-kit";
import * as z from "zod/mini";

const MTU = "com.docker.network.driver.mtu";
const MASQUERADE = "com.docker.network.bridge.enable_ip_masquerade";

const Candidate = z.object({
  Id: z.string(),
  Name: z.string(),
  Containers: z.nullish(z.record(z.string(), z.unknown())),
});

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

  return {
    ...networks,
    async inspect(name, options) {
      try {
        return await networks.inspect(name, options);
      } catch (error) {
        if (!messageOf(error).includes("is ambiguous")) throw error;
        const id = await removeDuplicates(name, options);
        return id === undefined ? undefined : networks.inspect(id, options);
      }
    },
    async create(spec, options) {
      // The daemon's MTU setting applies only to its default network.
      const mtu = (await networks.inspect("bridge", options))?.options[MTU];
      const defaults = { [MASQUERADE]: "true", ...(mtu === undefined ? {} : { [MTU]: mtu }) };
      await networks.create({ ...spec, options: { ...defaults, ...spec.options } }, options);
    },
  };
}
