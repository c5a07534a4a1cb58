import { type AddonContext, KindredError, type KubernetesApi, type Node } from "@kindred/core";
import { get } from "node:http";
import { servesGatewayApi } from "./gateway-api.ts";
import { PROBE_HOSTS, PROBE_PATH } from "./names.ts";
import { NODE_PORTS, type PublishedPorts, publishedPorts } from "./ports.ts";
import type { Settings } from "./settings.ts";

const REPLY_LIMIT_MS = 700;

/** A cluster's ingress, and two ways to send a request through each kind of route that it serves. */
export interface Probe {
  readonly api: KubernetesApi;
  /** The first control plane that runs. */
  readonly node: Node;
  readonly ports: PublishedPorts;
  /** `Ingress`, and perhaps `HTTPRoute`. */
  readonly kinds: readonly string[];
  /** The ports are open to this machine, as far as the engine knows. */
  readonly isLocal: boolean;
  passesFromHost(signal: AbortSignal): Promise<boolean>;
  passesFromNode(signal: AbortSignal): Promise<boolean>;
}

export async function openProbe(context: AddonContext<Settings>): Promise<Probe> {
  const { cluster, provider, settings, signal } = context;
  const [api, nodes, ports, engine] = await Promise.all([
    cluster.api({ signal }),
    cluster.internalNodes({ signal }),
    publishedPorts(cluster, { signal }),
    provider.info({ signal }),
  ]);
  const node = nodes.find(({ role, running }) => role === "control-plane" && running);
  if (!node) {
    throw new KindredError("NOT_RUNNING", `no control plane of cluster "${cluster.name}" is running`, {
      remedy: `Run "kindred start cluster --name ${cluster.name}".`,
    });
  }
  const kinds = (await servesGatewayApi(api, settings, { signal }))
    ? (["Ingress", "HTTPRoute"] as const)
    : (["Ingress"] as const);
  const allPass = async (ask: (host: string) => Promise<boolean>): Promise<boolean> =>
    (await Promise.all(kinds.map((kind) => ask(PROBE_HOSTS[kind])))).every(Boolean);
  return {
    api,
    node,
    ports,
    kinds,
    isLocal: engine.capabilities.publishesLocally || ports.host !== "localhost",
    passesFromHost: (signal) => allPass((host) => askFromHost(ports, host, signal)),
    passesFromNode: (signal) => allPass((host) => askFromNode(node, host, signal)),
  };
}

function askFromHost({ address, http }: PublishedPorts, host: string, signal: AbortSignal): Promise<boolean> {
  const options = { host: address, port: http, path: PROBE_PATH, headers: { host }, timeout: REPLY_LIMIT_MS };
  return new Promise((resolve) => {
    const request = get({ ...options, agent: false, signal }, (reply) =>
      resolve(reply.resume().statusCode === 200),
    );
    request.on("timeout", () => request.destroy()).on("error", () => resolve(false));
  });
}

async function askFromNode(node: Node, host: string, signal: AbortSignal): Promise<boolean> {
  const argv = [
    ...["curl", "--silent", "--fail", "--noproxy", "*", "--max-time", String(REPLY_LIMIT_MS / 1000)],
    ...["--header", `Host: ${host}`, `http://${node.name}:${NODE_PORTS.http}${PROBE_PATH}`],
  ];
  return (await node.exec({ argv }, { signal })).exitCode === 0;
}
