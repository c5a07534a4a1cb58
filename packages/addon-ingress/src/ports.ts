import { type Cancel, type ClusterAccess, type EngineInfo, KindredError } from "@kindred/core";
import { closesLowPorts } from "@kindred/core/internal";
import { isIPv6 } from "node:net";
import { KEY } from "./names.ts";
import type { Settings } from "./settings.ts";

interface Ports {
  readonly http: number;
  readonly https: number;
}

/** Where a cluster's ingress answers. */
export interface IngressPorts extends Ports {
  /** For URLs: `localhost`, or the name or address of the machine that the ports are open on. */
  readonly host: string;
}

export interface PublishedPorts extends IngressPorts {
  /** What to connect to: the host, with `localhost` as an address of the right IP family. */
  readonly address: string;
}

/** On the node and in the pod. A Gateway's listeners name these, whatever the host's are. */
export const NODE_PORTS: Ports = { http: 80, https: 443 };
const HIGH_PORTS: Ports = { http: 8080, https: 8443 };
const LOOPBACK_IN: Readonly<Record<string, string>> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export function hostPorts(settings: Settings, engine: EngineInfo): Ports {
  const defaults = closesLowPorts(engine, settings.listenAddress) ? HIGH_PORTS : NODE_PORTS;
  const { httpPort: http = defaults.http, httpsPort: https = defaults.https } = settings;
  if (http === https && http !== 0) {
    throw new KindredError("INVALID_CONFIG", `the ingress cannot serve both HTTP and HTTPS on port ${http}`, {
      remedy: "Give two different ports, as in --ingress=8080:8443.",
    });
  }
  return { http, https };
}

/** What to tell a user who gets other ports than the usual ones without having asked. */
export function noteOnPorts(settings: Settings, engine: EngineInfo): string | undefined {
  const ports = hostPorts(settings, engine);
  const moved = (["http", "https"] as const).filter(
    (scheme) => settings[`${scheme}Port`] === undefined && ports[scheme] !== NODE_PORTS[scheme],
  );
  if (moved.length === 0) return undefined;
  const taken = moved.map((scheme) => ports[scheme]).join(" and ");
  return `Ports below 1024 are closed to this user, so the ingress takes ${taken}.`;
}

/** The ports of a cluster's ingress, also where they were picked. Rejects with `INGRESS_ABSENT` if there is none. */
export async function readIngressPorts(cluster: ClusterAccess, options: Cancel = {}): Promise<IngressPorts> {
  const { host, http, https } = await publishedPorts(cluster, options);
  return { host, http, https };
}

export async function publishedPorts(cluster: ClusterAccess, options: Cancel): Promise<PublishedPorts> {
  const [config, provider] = await Promise.all([cluster.config(options), cluster.provider(options)]);
  if (!config?.extensions.addons[KEY]) throw noIngress(cluster);
  const mappings = config.cluster.nodes.find(({ role }) => role === "control-plane")?.extraPortMappings ?? [];
  const published = async (port: number): Promise<{ listenAddress: string; hostPort: number }> => {
    // An addon's mappings follow the user's.
    const asked = mappings.findLast(
      ({ containerPort, protocol }) => containerPort === port && protocol === "TCP",
    );
    if (asked && asked.hostPort > 0) return asked;
    const names = (await cluster.internalNodes(options)).map(({ name }) => name);
    const picked = (await provider.containers.inspect(names, options))
      .flatMap(({ ports }) => ports)
      .filter(({ containerPort, protocol }) => containerPort === port && protocol === "tcp")
      .find(({ hostPort }) => !mappings.some((named) => named.hostPort === hostPort));
    if (asked && picked?.hostPort) return { ...asked, hostPort: picked.hostPort };
    throw new KindredError(
      "INGRESS_FAILED",
      `cluster "${cluster.name}" no longer publishes the ingress's ports`,
      {
        remedy:
          "They were on its first control plane. Bring that back with `kindred create node --role control-plane`.",
      },
    );
  };
  const [http, https] = await Promise.all([published(NODE_PORTS.http), published(NODE_PORTS.https)]);
  const loopback = LOOPBACK_IN[http.listenAddress];
  const address = loopback ? ((await provider.info(options)).host ?? loopback) : http.listenAddress;
  const host = Object.values(LOOPBACK_IN).includes(address) ? "localhost" : address;
  return { address, host, http: http.hostPort, https: https.hostPort };
}

export function noIngress({ name }: ClusterAccess): KindredError {
  return new KindredError("INGRESS_ABSENT", `cluster "${name}" has no ingress`, {
    remedy: `Turn it on with \`kindred update cluster --name ${name} --ingress\`.`,
  });
}

export function urlOf(scheme: keyof Ports, ports: IngressPorts): string {
  return new URL(`${scheme}://${isIPv6(ports.host) ? `[${ports.host}]` : ports.host}:${ports[scheme]}`)
    .origin;
}
