import type { ContainerSpec } from "@kindred/core/provider";
import { bindText, pairs } from "../dialect/spec.ts";

/** The body of `POST /containers/create`. */
export interface ContainerBody {
  readonly [field: string]: unknown;
  readonly HostConfig: { readonly [field: string]: unknown; readonly Binds: readonly string[] };
}

const RESTART_POLICIES = {
  never: { Name: "no" },
  once: { Name: "on-failure", MaximumRetryCount: 1 },
  always: { Name: "unless-stopped" },
};

export function containerBody(spec: ContainerSpec): ContainerBody {
  const { network, argv, mounts = [], devices = [], machine = false } = spec;
  const bindings: Record<string, { HostIp: string; HostPort: string }[]> = {};
  for (const { containerPort, protocol, hostAddress, hostPort } of spec.ports ?? []) {
    (bindings[`${containerPort}/${protocol}`] ??= []).push({
      HostIp: hostAddress,
      HostPort: String(hostPort ?? ""),
    });
  }
  const fixed = network &&
    (network.ipv4 ?? network.ipv6) && { IPv4Address: network.ipv4, IPv6Address: network.ipv6 };
  const cdiNames = devices.flatMap((device) => (device.type === "cdi" ? [device.name] : []));

  return {
    Image: spec.image,
    Hostname: spec.hostname,
    Labels: spec.labels,
    User: spec.user,
    Env: pairs(spec.env),
    Entrypoint: argv?.slice(0, 1),
    Cmd: argv?.slice(1),
    Tty: machine,
    ExposedPorts: Object.fromEntries(Object.keys(bindings).map((port) => [port, {}])),
    NetworkingConfig: network && { EndpointsConfig: { [network.name]: { IPAMConfig: fixed } } },
    HostConfig: {
      NetworkMode: network?.name ?? "none",
      PortBindings: bindings,
      Binds: mounts.flatMap((mount) => (mount.type === "bind" ? [bindText(mount)] : [])),
      Mounts: [
        ...mounts.flatMap((mount) =>
          mount.type === "volume"
            ? [
                {
                  Type: "volume",
                  Source: mount.name,
                  Target: mount.target,
                  ReadOnly: mount.readOnly,
                  VolumeOptions: { Labels: mount.labels, NoCopy: mount.empty },
                },
              ]
            : [],
        ),
        // A privileged container is given no device by name. Unlike those in `Binds`, a missing source is not made.
        ...devices.flatMap((device) =>
          device.type === "host" ? [{ Type: "bind", Source: device.source, Target: device.target }] : [],
        ),
      ],
      DeviceRequests: cdiNames.length > 0 ? [{ Driver: "cdi", DeviceIDs: cdiNames }] : undefined,
      Tmpfs: Object.fromEntries(
        mounts.flatMap(({ type, target }) => (type === "tmpfs" ? [[target, ""]] : [])),
      ),
      Sysctls: spec.sysctls,
      CapAdd: spec.capabilities,
      NanoCpus: spec.limits?.cpus && Math.round(spec.limits.cpus * 1e9),
      Memory: spec.limits?.memoryBytes,
      RestartPolicy: RESTART_POLICIES[spec.restart ?? "never"],
      ...(machine && { Privileged: true, Init: false, CgroupnsMode: "private" }),
    },
  };
}
