import type { ClusterConfig, ExtraPortMapping } from "../contract/config.ts";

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
