import { isIPv6 } from "node:net";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import { API_PORT } from "../../contract/names.ts";
import type { PortMapping } from "../../contract/provider/index.ts";
import { renameKubeconfig } from "../kubeconfig/admin.ts";
import type { Members } from "./members.ts";

export const ADMIN_KUBECONFIG = "/etc/kubernetes/admin.conf";

export interface Endpoint {
  readonly host: string;
  readonly port: number;
  /** The host is the name of the engine's machine, which the certificate may lack. */
  readonly isRemote?: boolean;
}

/** Where the API server is published, as an address that this machine can dial. */
export function publishedEndpoint(ports: readonly PortMapping[]): Endpoint | undefined {
  const api = ports.find(
    (port) => port.containerPort === API_PORT && port.protocol === "tcp" && port.hostPort,
  );
  if (!api?.hostPort) return undefined;
  if (api.remoteHost) return { host: api.remoteHost, port: api.hostPort, isRemote: true };
  const wildcards: Record<string, string> = { "": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1" };
  return { host: wildcards[api.hostAddress] ?? api.hostAddress, port: api.hostPort };
}

export function apiEndpoint({ balancer, controlPlane }: Members): Endpoint | undefined {
  return publishedEndpoint((balancer ?? controlPlane).container.ports);
}

export function serverUrl({ host, port }: Endpoint): string {
  return `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export async function readAdminKubeconfig(node: Node, options: Cancel): Promise<string> {
  const content = await node.readFile(ADMIN_KUBECONFIG, options).catch(ignoring("NOT_FOUND"));
  if (content) return content.toString();
  throw new KindredError("NOT_INITIALISED", `Kubernetes has not been set up in node "${node.name}"`, {
    remedy: "Wait for the cluster's create to finish, or delete the cluster and create it again.",
  });
}

export async function clusterKubeconfig(
  cluster: string,
  members: Members,
  options: Cancel & { readonly internal?: boolean },
): Promise<string> {
  const admin = await readAdminKubeconfig(members.controlPlane, options);
  if (options.internal) return renameKubeconfig(admin, { cluster });
  const endpoint = apiEndpoint(members);
  if (!endpoint) {
    throw new KindredError("NOT_RUNNING", `cluster "${cluster}" is not publishing its API port`, {
      remedy: `Start it with \`kindred start cluster --name ${cluster}\`.`,
    });
  }
  // Every API server's certificate holds this name, also if the cluster was made from another machine or by kind.
  const serverName = endpoint.isRemote ? "kubernetes" : undefined;
  return renameKubeconfig(admin, { cluster, server: serverUrl(endpoint), serverName });
}
