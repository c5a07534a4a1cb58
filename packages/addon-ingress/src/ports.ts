import { type AddonContext, type EngineInfo, KindredError } from "@kindred/core";
import type { Settings } from "./settings.ts";

export interface Ports {
  readonly http: number;
  readonly https: number;
}

export interface PublishedPorts extends Ports {
  /** The host's loopback, in the cluster's IP family. */
  readonly address: string;
}

/** On the node and in the pod. A Gateway's listeners name these, whatever the host's are. */
export const NODE_PORTS: Ports = { http: 80, https: 443 };
const ROOTLESS_PORTS: Ports = { http: 8080, https: 8443 };

export function hostPorts(settings: Settings, { rootless }: Pick<EngineInfo, "rootless">): Ports {
  const defaults = rootless ? ROOTLESS_PORTS : NODE_PORTS;
  const { httpPort: http = defaults.http, httpsPort: https = defaults.https } = settings;
  if (http === https) {
    throw new KindredError("INVALID_CONFIG", `the ingress cannot serve both HTTP and HTTPS on port ${http}`, {
      remedy: "Give two different ports, as in --ingress=8080:8443.",
    });
  }
  return { http, https };
}

/** The ports that the cluster was created with. */
export async function publishedPorts({ cluster, signal }: AddonContext<Settings>): Promise<PublishedPorts> {
  const config = await cluster.config({ signal });
  const mappings = config?.cluster.nodes.find(({ role }) => role === "control-plane")?.extraPortMappings;
  // An addon's mappings follow the user's.
  const [http, https] = [NODE_PORTS.http, NODE_PORTS.https].map((port) =>
    mappings?.findLast(({ containerPort, protocol }) => containerPort === port && protocol === "TCP"),
  );
  if (!http || !https) {
    throw new KindredError(
      "INGRESS_FAILED",
      `cluster "${cluster.name}" no longer publishes the ingress's ports`,
      {
        remedy: "Create the cluster again with --ingress.",
      },
    );
  }
  return { address: http.listenAddress, http: http.hostPort, https: https.hostPort };
}

export function urlOf(scheme: keyof Ports, ports: Ports): string {
  return new URL(`${scheme}://localhost:${ports[scheme]}`).origin;
}
