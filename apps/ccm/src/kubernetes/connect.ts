import { isIPv6 } from "node:net";
import { KindredError, type ClusterAccess, type Node } from "@kindred/core";
import { KubeConfig } from "@kubernetes/client-node";
import { within } from "../control/time.ts";
import { createApi, type Api } from "./client.ts";
import { openTunnel } from "./tunnel.ts";

const PROBE_LIMIT_MS = 3000;

/** How the API server is reached: at its container's address, at its published port, or through the engine. */
export type Route = "direct" | "published" | "tunnel";

export interface Connection extends Disposable {
  readonly route: Route;
  readonly config: KubeConfig;
  readonly api: Api;
}

/** The direct route is preferred, since it also proves that container addresses can be reached from here. */
export async function connect(cluster: ClusterAccess, signal: AbortSignal): Promise<Connection> {
  const nodes = (await cluster.nodes({ signal })).filter(({ running }) => running);
  const controlPlane = nodes.find(({ role }) => role === "control-plane");
  if (!controlPlane) throw new KindredError("NOT_RUNNING", "no control plane is running");
  const front = nodes.find(({ role }) => role === "external-load-balancer") ?? controlPlane;
  const kubeconfig = await cluster.kubeconfig({ signal });
  const attempt = (route: Route, server?: string): Promise<Connection | undefined> =>
    probe({ kubeconfig, route, server }, signal);
  const direct = async (): Promise<Connection | undefined> =>
    (await Promise.all(serversOf(front).map((server) => attempt("direct", server)))).reduce(
      keepFirst,
      undefined,
    );

  // The fallback is tried first. A server that starts in between then cannot make the direct route look dead.
  const fallback =
    (await attempt("published")) ?? (await tunnelled(controlPlane, (url) => attempt("tunnel", url)));
  if (!fallback) throw new KindredError("API_UNREACHABLE", "the API server does not answer yet");
  return keepFirst(await direct(), fallback) ?? fallback;
}

function serversOf({ network: { ipv4, ipv6 } }: Node): string[] {
  return [ipv4, ipv6].flatMap((address) =>
    address ? `https://${isIPv6(address) ? `[${address}]` : address}:6443` : [],
  );
}

function keepFirst(first: Connection | undefined, second: Connection | undefined): Connection | undefined {
  if (first) second?.[Symbol.dispose]();
  return first ?? second;
}

async function tunnelled(
  node: Node,
  attempt: (server: string) => Promise<Connection | undefined>,
): Promise<Connection | undefined> {
  const tunnel = await openTunnel(node);
  const connection = await attempt(tunnel.server);
  const dispose = (): void => {
    connection?.[Symbol.dispose]();
    tunnel[Symbol.dispose]();
  };
  if (connection) return { ...connection, [Symbol.dispose]: dispose };
  dispose();
  return undefined;
}

async function probe(
  { kubeconfig, route, server }: { kubeconfig: string; route: Route; server: string | undefined },
  signal: AbortSignal,
): Promise<Connection | undefined> {
  const config = new KubeConfig();
  config.loadFromString(kubeconfig);
  // Every API server's certificate holds this name, whatever address it is reached by.
  config.clusters = config.clusters.map((entry) => ({
    ...entry,
    server: server ?? entry.server,
    tlsServerName: "kubernetes",
  }));
  const api = await createApi(config);
  try {
    const limit = route === "tunnel" ? 5 * PROBE_LIMIT_MS : PROBE_LIMIT_MS;
    await within(limit, signal, (limited) => api.request({ path: "/version" }, { signal: limited }));
    return { route, config, api, [Symbol.dispose]: api[Symbol.dispose] };
  } catch {
    api[Symbol.dispose]();
    return undefined;
  }
}
