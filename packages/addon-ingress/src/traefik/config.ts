import { isIP } from "node:net";
import { stringify } from "yaml";
import { NAMESPACE, PROBE_PATH } from "../names.ts";
import { NODE_PORTS, type PublishedPorts } from "../ports.ts";
import { PLUGIN_FILES, PLUGIN_SETTINGS } from "./plugins.ts";

export interface Setup {
  readonly image: string;
  readonly ports: PublishedPorts;
  readonly gatewayApi: boolean;
  /** The domains and IP addresses that the default certificate is for. */
  readonly names: readonly string[];
}

/** Inside the cluster only. It serves the ping and the list of routers. The rest of Traefik's API shows password hashes. */
export const ADMIN_PORT = 9000;
/** Where the controller lists the Ingresses that are not served as written. */
export const REPORT_PORT = 9001;
const ROUTES_FILE = "routes.yaml";

/** Traefik's static configuration. As flags, a user can add to it with one patch of the DaemonSet. */
export function traefikArguments({ ports, gatewayApi }: Setup): string[] {
  const entryPoint = (name: string, port: number): Record<string, unknown> => ({
    [`entrypoints.${name}.address`]: `:${port}`,
    [`entrypoints.${name}.asdefault`]: true,
    // The default would end uploads and gRPC streams after a minute.
    [`entrypoints.${name}.transport.respondingtimeouts.readtimeout`]: 0,
    [`entrypoints.${name}.http.middlewares`]: "ports@plugin-controller",
  });
  const addressKind = isIP(ports.address) ? "ip" : "hostname";
  const settings = {
    "global.checknewversion": false,
    "global.sendanonymoususage": false,
    "log.level": "WARN",
    "log.format": "json",
    "api.dashboard": false,
    "ping.manualrouting": true,
    "entrypoints.admin.address": `:${ADMIN_PORT}`,
    ...entryPoint("web", NODE_PORTS.http),
    ...entryPoint("websecure", NODE_PORTS.https),
    "entrypoints.websecure.http.tls": true,

    // By default a change waits up to two seconds.
    "providers.providersthrottleduration": "100ms",
    "providers.file.filename": ROUTES_FILE,
    "providers.file.watch": false,
    ...(gatewayApi && { [`providers.kubernetesgateway.statusaddress.${addressKind}`]: ports.address }),

    // Traefik's own providers for Ingresses rank rules by the length of their text, so a plugin takes their place.
    ...PLUGIN_SETTINGS,
    "experimental.abortonpluginfailure": true,
    "providers.plugin.controller.namespace": NAMESPACE,
    "providers.plugin.controller.admin": `http://127.0.0.1:${ADMIN_PORT}`,
    "providers.plugin.controller.listen": `:${REPORT_PORT}`,
    "providers.plugin.controller.gatewayapi": gatewayApi,
  };
  return Object.entries(settings).map(([name, value]) => `--${name}=${String(value)}`);
}

const routers = {
  ping: { entryPoints: ["admin"], rule: `Path(\`${PROBE_PATH}\`)`, service: "ping@internal" },
  routers: { entryPoints: ["admin"], rule: "PathPrefix(`/api/http/routers`)", service: "api@internal" },
};

/** By their paths below Traefik's working directory. */
export const TRAEFIK_FILES = { [ROUTES_FILE]: stringify({ http: { routers } }), ...PLUGIN_FILES };
