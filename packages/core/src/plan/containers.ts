import type { ClusterRecord } from "../contract/cluster.ts";
import type { ClusterConfig, Config, ExtraMount, ExtraPortMapping } from "../contract/config.ts";
import {
  API_PORT,
  CLUSTER_LABEL,
  containerName,
  type ContainerRole,
  type NamedNode,
  needsBalancer,
  networkName,
  OWNER_LABEL,
  ROLE_LABEL,
} from "../contract/names.ts";
import type { ContainerSpec, Mount, PortMapping } from "../contract/provider/index.ts";
import { BALANCER_IMAGE } from "./config/defaults.ts";
import { devicesOf } from "./devices.ts";
import { configOfNode, limitsOf, ownSettingsLabels } from "./nodes.ts";

/** In a planned spec, stands for a free port that stays the same across restarts. */
export const ANY_STABLE_PORT = 0;

const NODE_MOUNTS: readonly Mount[] = [
  { type: "tmpfs", target: "/tmp" },
  { type: "tmpfs", target: "/run" },
  { type: "bind", source: "/lib/modules", target: "/lib/modules", readOnly: true },
];

const IPV6_SYSCTLS = { "net.ipv6.conf.all.disable_ipv6": "0", "net.ipv6.conf.all.forwarding": "1" };

export function planNodeContainer(record: ClusterRecord, node: NamedNode): ContainerSpec {
  const { config, env, mounts = [] } = record;
  const isControlPlane = node.role === "control-plane";
  const apiPort = needsBalancer(config.cluster.nodes) ? privateApiPort(config) : publicApiPort(config);
  // overlayfs cannot stack on overlayfs, so what the node's own containers write needs a volume.
  const data: Mount = {
    type: "volume",
    target: "/var",
    labels: { [OWNER_LABEL]: config.cluster.name },
    ...(!config.extensions.plain && { empty: true }),
  };
  const planned = planContainer(config, node);
  const limits = limitsOf(config, node);
  const devices = devicesOf(config, node);
  const usual = configOfNode(config.cluster, { name: node.name, role: node.role });
  const image = node.image === usual.image ? undefined : node.image;
  return {
    ...planned,
    labels: { ...planned.labels, ...ownSettingsLabels({ image, limits }) },
    ...(limits && { limits }),
    ...(devices.length > 0 && { devices }),
    image: node.image,
    machine: true,
    env: isControlPlane ? { ...env, KUBECONFIG: "/etc/kubernetes/admin.conf" } : env,
    mounts: [...NODE_MOUNTS, data, ...mounts, ...node.extraMounts.map(bindMount)],
    ports: [...(isControlPlane ? [apiPort] : []), ...node.extraPortMappings.map(portMapping)],
  };
}

export function planBalancerContainer(config: Config): ContainerSpec {
  const role = "external-load-balancer";
  const name = containerName(config.cluster.name, role);
  return { ...planContainer(config, { name, role }), image: BALANCER_IMAGE, ports: [publicApiPort(config)] };
}

/** Gives each port that may be any, but must stay the same, the number that it had in a former container. */
export function withHostPortsOf(spec: ContainerSpec, former: readonly PortMapping[]): ContainerSpec {
  const { ports = [] } = spec;
  const picked = former.filter(
    (old) => !ports.some(({ hostPort, protocol }) => hostPort === old.hostPort && protocol === old.protocol),
  );
  const asBefore = (port: PortMapping): PortMapping => {
    const index = picked.findIndex(
      (old) => old.hostPort && old.containerPort === port.containerPort && old.protocol === port.protocol,
    );
    if (port.hostPort !== ANY_STABLE_PORT || index < 0) return port;
    return { ...port, hostPort: picked.splice(index, 1)[0]?.hostPort };
  };
  return { ...spec, ports: ports.map(asBefore) };
}

export function namedHostPorts({ cluster }: Config): number[] {
  return fixedPorts(cluster).map(({ port }) => port);
}

function planContainer(
  config: Config,
  { name, role }: { readonly name: string; readonly role: ContainerRole },
): Omit<ContainerSpec, "image"> {
  return {
    name,
    hostname: name,
    labels: { [CLUSTER_LABEL]: config.cluster.name, [ROLE_LABEL]: role },
    network: { name: networkName(config) },
    restart: config.extensions.restartPolicy ?? "once",
    sysctls: config.cluster.networking.ipFamily === "ipv4" ? {} : IPV6_SYSCTLS,
  };
}

function publicApiPort({ cluster: { networking } }: Config): PortMapping {
  const { apiServerAddress: listenAddress, apiServerPort: hostPort } = networking;
  return portMapping({ containerPort: API_PORT, protocol: "TCP", listenAddress, hostPort });
}

/** Behind a balancer, each control plane can still be reached by itself. */
function privateApiPort({ cluster }: Config): PortMapping {
  const hostAddress = cluster.networking.ipFamily === "ipv6" ? "::1" : "127.0.0.1";
  return { containerPort: API_PORT, protocol: "tcp", hostAddress, hostPort: ANY_STABLE_PORT };
}

function portMapping({ containerPort, hostPort, listenAddress, protocol }: ExtraPortMapping): PortMapping {
  return {
    containerPort,
    protocol: protocol.toLowerCase() as PortMapping["protocol"],
    hostAddress: listenAddress,
    ...(hostPort >= 0 && { hostPort }),
  };
}

const PROPAGATION = { None: undefined, HostToContainer: "rslave", Bidirectional: "rshared" } as const;

function bindMount({ hostPath, containerPath, readOnly, selinuxRelabel, propagation }: ExtraMount): Mount {
  return {
    type: "bind",
    source: hostPath,
    target: containerPath,
    readOnly,
    selinuxRelabel,
    propagation: PROPAGATION[propagation],
  };
}

export interface FixedPort {
  readonly address: string;
  readonly port: number;
  readonly protocol: ExtraPortMapping["protocol"];
  /** Where the config asks for it. */
  readonly setting: string;
}

/** The host ports that the config asks for by number. */
export function fixedPorts({ networking, nodes }: ClusterConfig): FixedPort[] {
  const api: FixedPort = {
    address: networking.apiServerAddress,
    port: networking.apiServerPort,
    protocol: "TCP",
    setting: "networking.apiServerPort",
  };
  const extra = nodes.flatMap(({ extraPortMappings }, node) =>
    extraPortMappings.map(({ listenAddress: address, hostPort: port, protocol }, index) => {
      const setting = `nodes[${node}].extraPortMappings[${index}].hostPort`;
      return { address, port, protocol, setting };
    }),
  );
  return [api, ...extra].filter(({ port }) => port > 0);
}
