import type {
  ContainerSpec,
  Device,
  Labels,
  Mount,
  NetworkSpec,
  PlatformOption,
  PortMapping,
} from "@kindred/core/provider";
import { labelFilters } from "../dialect/labels.ts";
import { bindText, pairs } from "../dialect/spec.ts";

export const AS_JSON = ["--format", "{{json .}}"];

/** One `--name=value` for each value that is given. */
function flags(name: string, ...values: readonly (string | undefined)[]): string[] {
  return values.flatMap((value) => (value === undefined ? [] : [`--${name}=${value}`]));
}

export function labelFlags(labels: Labels | undefined): string[] {
  return flags("label", ...pairs(labels));
}

export function platformFlags({ platform }: PlatformOption): string[] {
  return flags("platform", platform);
}

export function filterFlags(labels: Labels): string[] {
  return flags("filter", ...labelFilters(labels).map((filter) => `label=${filter}`));
}

const RESTART_POLICIES = { never: undefined, once: "on-failure:1", always: "unless-stopped" };

/** The flags of `create` that engines share. The environment is not among them. */
export function containerFlags(spec: ContainerSpec): string[] {
  return [
    "--pull=never",
    ...flags("name", spec.name),
    ...platformFlags(spec),
    ...flags("hostname", spec.hostname),
    ...labelFlags(spec.labels),
    ...flags("user", spec.user),
    ...flags("network", spec.network?.name ?? "none"),
    ...flags("ip", spec.network?.ipv4),
    ...flags("ip6", spec.network?.ipv6),
    ...flags("publish", ...(spec.ports ?? []).map(publishText)),
    ...(spec.mounts ?? []).flatMap(mountFlags),
    ...(spec.devices ?? []).map(deviceFlag),
    ...flags("sysctl", ...pairs(spec.sysctls)),
    ...flags("cap-add", ...(spec.capabilities ?? [])),
    ...flags("cpus", spec.limits?.cpus?.toString()),
    ...flags("memory", spec.limits?.memoryBytes?.toString()),
    ...flags("restart", RESTART_POLICIES[spec.restart ?? "never"]),
    ...flags("entrypoint", spec.argv?.[0]),
    ...(spec.machine ? ["--privileged", "--tty", "--init=false", "--cgroupns=private"] : []),
  ];
}

function publishText({ hostAddress, hostPort, containerPort, protocol }: PortMapping): string {
  const address = hostAddress.includes(":") ? `[${hostAddress}]` : hostAddress;
  const host = address === "" ? [hostPort].filter(Boolean) : [address, hostPort ?? ""];
  return [...host, `${containerPort}/${protocol}`].join(":");
}

function mountFlags(mount: Mount): string[] {
  switch (mount.type) {
    case "bind":
      return flags("volume", bindText(mount));
    case "volume":
      return flags("volume", [mount.name, mount.target, mount.readOnly && "ro"].filter(Boolean).join(":"));
    case "tmpfs":
      return flags("tmpfs", mount.target);
  }
}

/** Engines ignore `--device` with a path on a privileged container. Unlike `--volume`, `--mount` makes no source. */
function deviceFlag(device: Device): string {
  return device.type === "cdi"
    ? `--device=${device.name}`
    : mountFlag(["type=bind", `source=${device.source}`, `target=${device.target}`]);
}

/** `--mount` with fields such as `type=volume`, which clients read as a line of CSV. */
export function mountFlag(fields: readonly string[]): string {
  const quoted = fields.map((field) => (/[",]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field));
  return `--mount=${quoted.join(",")}`;
}

export function networkFlags(spec: NetworkSpec): string[] {
  return [
    "--driver=bridge",
    ...(spec.subnets.some(({ cidr }) => cidr.includes(":")) ? ["--ipv6"] : []),
    ...(spec.internal ? ["--internal"] : []),
    ...spec.subnets.flatMap(({ cidr, gateway, dynamicRange }) => [
      ...flags("subnet", cidr),
      ...flags("gateway", gateway),
      ...flags("ip-range", dynamicRange),
    ]),
    ...labelFlags(spec.labels),
    ...flags("opt", ...pairs(spec.options)),
  ];
}
