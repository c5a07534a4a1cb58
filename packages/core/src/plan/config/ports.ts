import { addressAt, parseAddress } from "../../base/ip.ts";
import { quote } from "../../base/wording.ts";
import type { ExtraPortMapping, Networking } from "../../contract/config.ts";
import { FAMILY_DEFAULTS } from "./defaults.ts";
import { variableAdvice } from "./fields.ts";
import type { Place } from "./problems.ts";
import type { NodeFields, PortMappingFields } from "./schema.ts";

export function resolvePortMapping(fields: PortMappingFields, { ipFamily }: Networking): ExtraPortMapping {
  if (!fields.place.at("containerPort").given) fields.place.error(`it needs a "containerPort"`);
  checkHostAddress(fields.listenAddress, fields.place.at("listenAddress"));
  return {
    containerPort: fields.containerPort ?? 0,
    hostPort: fields.hostPort ?? 0,
    listenAddress: fields.listenAddress ?? FAMILY_DEFAULTS[ipFamily].listenAddress,
    protocol: fields.protocol ?? "TCP",
  };
}

/** Reports host ports that are published twice, by one node, by two, or by a node and the API server. */
export function checkPortClashes(nodes: readonly NodeFields[], networking: Networking): void {
  const published = new PublishedPorts();
  const { apiServerAddress, apiServerPort } = networking;
  const family = (address: string): string => (address.includes(":") ? "IPv6" : "IPv4");
  if (apiServerPort > 0) {
    published.add(
      `${family(apiServerAddress)} ${apiServerPort}/TCP`,
      apiServerAddress,
      "networking.apiServerPort",
    );
  }
  for (const node of nodes) {
    for (const fields of node.extraPortMappings ?? []) {
      const { hostPort, listenAddress, protocol } = resolvePortMapping(fields, networking);
      if (hostPort <= 0 || hasWrongProtocol(fields.place, fields.protocol)) continue;
      const { path } = fields.place;
      const rival =
        published.add(`${family(listenAddress)} ${hostPort}/${protocol}`, listenAddress, path) ??
        // kind also holds a wildcard against the other family, if the node and the written protocol are the same.
        published.add(`${node.place.path} ${hostPort}/${fields.protocol ?? ""}`, listenAddress, path);
      if (rival === undefined) continue;
      const advice = "give one of them another port or listenAddress";
      fields.place
        .at("hostPort")
        .error(`${hostPort}/${protocol} is already published by ${rival}; ${advice}`);
    }
  }
}

function hasWrongProtocol(place: Place, protocol: string | undefined): boolean {
  return protocol === undefined && place.at("protocol").given;
}

/** The setting that publishes each port on each address. */
class PublishedPorts {
  readonly #owners = new Map<string, Map<string, string>>();

  /** Adds the port, or returns the earlier owner that is in the way. */
  add(port: string, listenAddress: string, owner: string): string | undefined {
    const address = parseAddress(listenAddress);
    if (address === undefined) return undefined;
    const key = address.first === 0n ? "*" : addressAt(address);
    const owners = this.#owners.get(port) ?? new Map<string, string>();
    const rival = key === "*" ? owners.values().next().value : (owners.get(key) ?? owners.get("*"));
    if (rival === undefined) this.#owners.set(port, owners.set(key, owner));
    return rival;
  }
}

/** Engines publish ports on addresses only, not on names. */
export function checkHostAddress(text: string | undefined, place: Place): void {
  if (text === undefined || parseAddress(text)) return;
  const meant = text === "localhost" ? "127.0.0.1" : text.replace(/^\[(.*)\]$/, "$1");
  const advice = parseAddress(meant) ? `did you mean "${meant}"?` : "expected one such as 127.0.0.1 or ::1";
  place.error(`${quote(text)} is not an IP address; ${variableAdvice(text) ?? advice}`);
}
