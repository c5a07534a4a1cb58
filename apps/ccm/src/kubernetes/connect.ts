import { isIPv6 } from "node:net";
import { KindredError, type ClusterAccess, type Node, type KubernetesApi } from "@kindred/core";
import { apiAt } from "@kindred/core/addon";
import { KubeConfig } from "@kubernetes/client-node";
import { backoff, pause, withTimeout } from "../control/time.ts";
import { isReachable } from "./reachability.ts";
import { openTunnel } from "./tunnel.ts";

const API_PORT = 6443;
const CONNECT_LIMIT_MS = 3000;
/** Only the direct route decides anything. Without the published one, the tunnel does the same work. */
const ANSWER_LIMITS_MS = { direct: 30_000, published: 3000, tunnel: 15_000 };
const RETRY_DIRECT_MS = 10_000;

/** How the API server is reached: at its container's address, at its published port, or through the engine. */
export type Route = "direct" | "published" | "tunnel";

export interface Connection extends Disposable {
  readonly route: Route;
  readonly config: KubeConfig;
  readonly api: KubernetesApi;
  /** On another route: resolves once the direct one works after all, or the signal aborts. */
  readonly whenDirect?: (signal: AbortSignal) => Promise<void>;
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

  // The fallback is tried first. A server that starts in between then cannot make the direct route look dead.
  const fallback =
    (await attempt("published")) ?? (await tunnelled(controlPlane, (url) => attempt("tunnel", url)));
  if (!fallback) throw new KindredError("API_UNREACHABLE", "the API server does not answer yet");
  const direct = await connectDirectly(front, kubeconfig, signal);
  if (direct) fallback[Symbol.dispose]();
  return direct ?? { ...fallback, whenDirect: (later) => waitForDirect(front, kubeconfig, later) };
}

async function connectDirectly(
  { network }: Node,
  kubeconfig: string,
  signal: AbortSignal,
): Promise<Connection | undefined> {
  const hosts = [network.ipv4, network.ipv6].filter((host) => host !== undefined);
  const checks = hosts.map((host) => ({ host, reachable: isReachable(host, API_PORT, CONNECT_LIMIT_MS) }));
  for (const { host, reachable } of checks) {
    if (!(await reachable)) continue;
    // Something else may listen at that address on this machine's own network, and only TLS can tell.
    const server = `https://${isIPv6(host) ? `[${host}]` : host}:${API_PORT}`;
    const connection = await probe({ kubeconfig, route: "direct", server }, signal);
    if (connection) return connection;
  }
  return undefined;
}

async function waitForDirect(front: Node, kubeconfig: string, signal: AbortSignal): Promise<void> {
  for (let failures = 1; !signal.aborted; failures++) {
    await pause(backoff(failures, RETRY_DIRECT_MS, 30 * RETRY_DIRECT_MS), signal);
    using connection = await connectDirectly(front, kubeconfig, signal);
    if (connection) return;
  }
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
  const { hostname, port } = new URL(config.getCurrentCluster()?.server ?? "");
  const endpoint = { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || 443) };
  const api = apiAt(endpoint, { kubeconfig, userAgent: "kindred-ccm" });
  try {
    await withTimeout(ANSWER_LIMITS_MS[route], signal, (limited) =>
      api.request({ path: "/version" }, { signal: limited }),
    );
    return { route, config, api, [Symbol.dispose]: api[Symbol.dispose] };
  } catch {
    api[Symbol.dispose]();
    return undefined;
  }
}
