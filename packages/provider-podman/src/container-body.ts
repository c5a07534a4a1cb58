import type { BindMount, ContainerSpec, EngineInfo } from "@kindred/provider-kit";
import { LOG_DRIVER, MACHINE_VOLUME_OPTIONS, machineNeeds } from "./engine.ts";
import { isExportHelper } from "./volume-export.ts";

const CPU_PERIOD_MICROSECONDS = 100_000;

/**
 * The body with which podman's own API creates a container. Its copy of docker's API cannot give options
 * to an unnamed volume. `machineHost` is given for a machine.
 */
export function containerBody(spec: ContainerSpec, machineHost?: EngineInfo): unknown {
  const { network, argv, mounts = [] } = spec;
  const { directories = [], devices = [] } = machineHost ? machineNeeds(machineHost) : {};
  const { cpus, memoryBytes } = spec.limits ?? {};
  const mode = !network ? "none" : network.name === "host" ? "host" : "bridge";
  const binds: BindMount[] = [
    ...mounts.filter((mount) => mount.type === "bind"),
    ...directories.map((path) => ({ type: "bind" as const, source: path, target: path })),
    // Some releases of podman ignore a device's path on a privileged container.
    ...(spec.devices ?? []).flatMap((device) =>
      device.type === "host" ? [{ ...device, type: "bind" as const }] : [],
    ),
  ];
  const cdiNames = (spec.devices ?? []).flatMap((device) => (device.type === "cdi" ? [device.name] : []));
  return {
    name: spec.name,
    image: spec.image,
    image_arch: spec.platform?.split("/")[1],
    hostname: spec.hostname,
    labels: spec.labels,
    user: spec.user,
    env: spec.env,
    entrypoint: argv?.slice(0, 1),
    command: argv?.slice(1),
    netns: { nsmode: mode },
    Networks:
      network && mode === "bridge"
        ? { [network.name]: { static_ips: [network.ipv4, network.ipv6].filter(Boolean) } }
        : undefined,
    portmappings: spec.ports?.map(({ hostAddress, hostPort, containerPort, protocol }) => ({
      host_ip: hostAddress,
      host_port: hostPort,
      container_port: containerPort,
      protocol,
    })),
    mounts: [
      ...binds.map((mount) => ({
        type: "bind",
        source: mount.source,
        destination: mount.target,
        options: bindOptions(mount),
      })),
      ...mounts.flatMap(({ type, target }) =>
        type === "tmpfs" ? [{ type, source: type, destination: target }] : [],
      ),
    ],
    volumes: mounts
      .filter((mount) => mount.type === "volume")
      .map(({ name, target, readOnly }) => ({
        Name: name,
        Dest: target,
        IsAnonymous: name === undefined,
        Options: [...(machineHost ? MACHINE_VOLUME_OPTIONS : []), ...(readOnly ? ["ro"] : [])],
      })),
    sysctl: spec.sysctls,
    cap_add: spec.capabilities,
    restart_policy: spec.restart === "always" ? "always" : "no",
    remove: isExportHelper(spec),
    log_configuration: { driver: LOG_DRIVER },
    resource_limits: (machineHost ?? spec.limits) && {
      pids: machineHost && { limit: -1 },
      cpu: cpus && { quota: Math.round(cpus * CPU_PERIOD_MICROSECONDS), period: CPU_PERIOD_MICROSECONDS },
      memory: memoryBytes && { limit: memoryBytes },
    },
    ...(machineHost && {
      privileged: true,
      terminal: true,
      init: false,
      cgroupns: { nsmode: "private" },
      devices: [...devices, ...cdiNames].map((path) => ({ path })),
    }),
  };
}

function bindOptions({ readOnly, selinuxRelabel, propagation }: BindMount): unknown[] {
  return ["rbind", readOnly && "ro", selinuxRelabel && "Z", propagation].filter(Boolean);
}
