import {
  cliNetworks,
  parseRecords,
  parseReport,
  type Network,
  type Networks,
  type Program,
  type Subnet,
} from "@kindred/provider-kit";
import * as z from "zod/mini";

/**
 * nerdctl refuses a fixed address outside `--ip-range`, so it is given the whole subnet, and the dynamic
 * ranges are kept in this label, as JSON by subnet. A range set in nerdctl itself is not reported, since it
 * leaves no room for fixed addresses.
 */
const RANGES_LABEL = "io.kindred.dynamic-ranges.v1";
const MTU = "com.docker.network.driver.mtu";

const Strings = z.record(z.string(), z.string());
const Plugin = z.object({
  type: z.string(),
  mtu: z.optional(z.number()),
  isGateway: z.optional(z.boolean()),
  ipMasq: z.optional(z.boolean()),
  bridge: z.optional(z.string()),
  ingressPolicy: z.optional(z.string()),
  ipam: z.optional(
    z.object({
      type: z.optional(z.string()),
      ranges: z.optional(
        z.array(
          z.array(
            z.object({
              subnet: z.string(),
              gateway: z.optional(z.string()),
              rangeStart: z.optional(z.string()),
            }),
          ),
        ),
      ),
    }),
  ),
});
const Report = z.object({
  CNI: z.object({ name: z.string(), plugins: z.optional(z.array(Plugin)) }),
  NerdctlID: z.nullish(z.string()),
  NerdctlLabels: z.nullish(Strings),
});

export function nerdctlNetworks(cli: Program): Networks {
  // The report in docker's form lacks the driver and its options.
  const native: Program = {
    ...cli,
    attempt: (args, options) => cli.attempt(args.toSpliced(2, 0, "--mode=native"), options),
  };
  const networks = cliNetworks(native, readNetwork);
  return {
    ...networks,
    create(spec, options) {
      const ranges = spec.subnets.flatMap(({ cidr, dynamicRange }) =>
        dynamicRange ? [[cidr, dynamicRange]] : [],
      );
      const labels = {
        ...spec.labels,
        ...(ranges.length > 0 && { [RANGES_LABEL]: JSON.stringify(Object.fromEntries(ranges)) }),
      };
      return networks.create({ ...spec, labels, subnets: spec.subnets.map(withoutDefaults) }, options);
    },
  };
}

function readNetwork(report: unknown): Network {
  const { CNI, NerdctlID, NerdctlLabels } = parseReport(Report, report);
  const { [RANGES_LABEL]: rangesText = "{}", ...labels } = NerdctlLabels ?? {};
  const ranges = parseReport(Strings, parseRecords(rangesText)[0]);
  const [plugin] = CNI.plugins ?? [];
  return {
    id: NerdctlID ?? CNI.name,
    name: CNI.name,
    driver: plugin?.type ?? "",
    internal: plugin?.type === "bridge" && !plugin.isGateway,
    labels,
    options: plugin?.mtu ? { [MTU]: String(plugin.mtu) } : {},
    hasDefaultSettings: hasDefaultSettings(CNI.plugins ?? []),
    subnets: (plugin?.ipam?.ranges ?? []).flat().map(({ subnet, gateway }) => ({
      cidr: subnet,
      gateway,
      dynamicRange: ranges[subnet],
    })),
  };
}

function hasDefaultSettings([first, ...others]: readonly z.infer<typeof Plugin>[]): boolean {
  return (
    first?.type === "bridge" &&
    /^br-[\da-f]+$/.test(first.bridge ?? "") &&
    !first.mtu &&
    // Only an internal network has no gateway, and it has no masquerading either.
    Boolean(first.ipMasq) === Boolean(first.isGateway) &&
    first.ipam?.type === "host-local" &&
    !first.ipam.ranges?.flat().some(({ rangeStart }) => rangeStart) &&
    others.every(
      ({ type, ingressPolicy }) => /^(portmap|firewall|tuning)$/.test(type) && ingressPolicy !== "isolated",
    )
  );
}

/** Older versions take one gateway for all subnets, so the usual one, the first address, is left unsaid. */
function withoutDefaults({ cidr, gateway }: Subnet): Subnet {
  return gateway === cidr.replace(/(?:(?<=\.)0|(?<=::))\/\d+$/, "1") ? { cidr } : { cidr, gateway };
}
