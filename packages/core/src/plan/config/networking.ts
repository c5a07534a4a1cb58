import { cidrOf, overlaps, parseCidr, rangeOf } from "../../base/ip.ts";
import { quote } from "../../base/wording.ts";
import type { Networking } from "../../contract/config.ts";
import { FAMILY_DEFAULTS } from "./defaults.ts";
import { variableAdvice } from "./fields.ts";
import { checkHostAddress } from "./ports.ts";
import type { Place } from "./problems.ts";
import type { NetworkingFields } from "./schema.ts";

export function resolveNetworking(fields: NetworkingFields): Networking {
  const { place, ipFamily = "ipv4", dnsSearch } = fields;
  const defaults = FAMILY_DEFAULTS[ipFamily];
  checkHostAddress(fields.apiServerAddress, place.at("apiServerAddress"));

  const familyIsWrong = fields.ipFamily === undefined && place.at("ipFamily").given;
  const subnets = (key: "podSubnet" | "serviceSubnet"): string => {
    const cidrs = splitCidrs(fields[key] ?? defaults[key]);
    const fault = subnetFault(cidrs, familyIsWrong ? "dual" : ipFamily, defaults[key]);
    if (fault !== undefined) place.at(key).error(fault);
    return cidrs.join(",");
  };

  return {
    ipFamily,
    apiServerAddress: fields.apiServerAddress ?? defaults.apiServerAddress,
    apiServerPort: fields.apiServerPort ?? 0,
    podSubnet: subnets("podSubnet"),
    serviceSubnet: subnets("serviceSubnet"),
    disableDefaultCNI: fields.disableDefaultCNI ?? false,
    kubeProxyMode: fields.kubeProxyMode ?? "iptables",
    ...(dnsSearch && { dnsSearch }),
  };
}

/** Checks the subnets of the network that the nodes join. */
export function resolveNodeSubnet(text: string, networking: Networking, place: Place): string {
  const cidrs = splitCidrs(text);
  const fault =
    subnetFault(cidrs, "dual", "172.30.0.0/16") ??
    cidrs.map((cidr) => nodeSubnetFault(cidr, networking)).find(Boolean);
  if (fault !== undefined) place.error(fault);
  return cidrs.join(",");
}

function nodeSubnetFault(cidr: string, networking: Networking): string | undefined {
  const range = parseCidr(cidr);
  if (range === undefined) return undefined;
  // Eight addresses leave room for the gateway and five containers.
  if (range.size < 8n)
    return `${cidr} is too small for a cluster; use a /${range.family === 4 ? 29 : 125} or a larger range`;
  if (range.first !== rangeOf(cidr.replace(/\/.*/, "")).first) {
    return `${cidr} does not start at the first address of its range; did you mean "${cidrOf(range)}"?`;
  }
  for (const key of ["podSubnet", "serviceSubnet"] as const) {
    const clash = splitCidrs(networking[key]).find(
      (other) => parseCidr(other) && overlaps(range, rangeOf(other)),
    );
    if (clash !== undefined) return `${cidr} overlaps the cluster's ${key}, ${clash}; move one of them`;
  }
  return undefined;
}

function splitCidrs(text: string): string[] {
  return text.split(",").map((cidr) => cidr.trim());
}

function subnetFault(
  cidrs: readonly string[],
  ipFamily: Networking["ipFamily"],
  example: string,
): string | undefined {
  const families = cidrs.map((cidr) => parseCidr(cidr)?.family).map((family) => family && `ipv${family}`);
  const malformed = cidrs[families.indexOf(undefined)];
  if (malformed !== undefined) {
    return `${quote(malformed)} is not a CIDR; ${variableAdvice(malformed) ?? `expected a value such as ${example}`}`;
  }
  if (new Set(families).size < families.length) return "expected at most one CIDR of each IP family";
  if (ipFamily === "dual" || families.every((family) => family === ipFamily)) return undefined;
  const meant = families.length > 1 ? "dual" : families.join("");
  return `this does not fit an ${ipFamily} cluster; did you mean to set "ipFamily: ${meant}"?`;
}
