import { stringify } from "yaml";
import { PROBE_PATH, TRAEFIK_CLASS } from "../names.ts";
import { NODE_PORTS, type PublishedPorts } from "../ports.ts";
import { FOLLOWER_PLUGIN } from "./follower-plugin.ts";
import { type Plugin, pluginFiles, pluginSettings } from "./plugin.ts";
import { REDIRECTS_PLUGIN } from "./redirects-plugin.ts";

export interface Setup {
  readonly image: string;
  readonly ports: PublishedPorts;
  readonly gatewayApi: boolean;
}

/** Inside the cluster only. It serves the ping and two lists. The rest of Traefik's API shows password hashes. */
export const ADMIN_PORT = 9000;
export const AUTHORITY_DIRECTORY = "/etc/kindred-ca";
const ROUTES_FILE = "routes.yaml";

export function listPath(list: "routers" | "services"): string {
  return `/api/http/${list}?per_page=1000000`;
}

/** Traefik's static configuration. As flags, a user can add to it with one patch of the DaemonSet. */
export function traefikArguments(setup: Setup): string[] {
  const { ports, gatewayApi } = setup;
  const entryPoint = (name: string, port: number): Record<string, unknown> => ({
    [`entrypoints.${name}.address`]: `:${port}`,
    [`entrypoints.${name}.asdefault`]: true,
    // The default would end uploads and gRPC streams after a minute.
    [`entrypoints.${name}.transport.respondingtimeouts.readtimeout`]: 0,
    ...(movesPorts(setup) && { [`entrypoints.${name}.http.middlewares`]: `${REDIRECTS_PLUGIN.name}@file` }),
  });
  const admin = `http://127.0.0.1:${ADMIN_PORT}`;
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

    // This provider ignores nginx's annotations, so it must not take the Ingresses that have no class.
    "providers.kubernetesingress.ingressclass": TRAEFIK_CLASS,
    "providers.kubernetesingress.allowemptyservices": true,
    "providers.kubernetesingress.strictprefixmatching": true,
    "providers.kubernetesingress.ingressendpoint.hostname": "localhost",

    "providers.kubernetesingressnginx.watchingresswithoutclass": true,
    "providers.kubernetesingressnginx.publishstatusaddress": "localhost",
    "providers.kubernetesingressnginx.httpentrypoint": "web",
    "providers.kubernetesingressnginx.httpsentrypoint": "websecure",
    // Without these two, an Ingress with a snippet or a regex in a Prefix path is dropped whole.
    "providers.kubernetesingressnginx.allowsnippetannotations": true,
    "providers.kubernetesingressnginx.strictvalidatepathtype": false,
    // As in nginx. Without it, proxy-body-size does nothing.
    "providers.kubernetesingressnginx.proxyrequestbuffering": true,

    ...(gatewayApi && { "providers.kubernetesgateway.statusaddress.ip": ports.address }),

    ...pluginSettings(pluginsOf(setup)),
    [`providers.plugin.${FOLLOWER_PLUGIN.name}.authority`]: AUTHORITY_DIRECTORY,
    [`providers.plugin.${FOLLOWER_PLUGIN.name}.routers`]: admin + listPath("routers"),
    [`providers.plugin.${FOLLOWER_PLUGIN.name}.services`]: admin + listPath("services"),
  };
  return Object.entries(settings).map(([name, value]) => `--${name}=${String(value)}`);
}

/** By their paths below Traefik's working directory. */
export function traefikFiles(setup: Setup): Record<string, string> {
  const { http, https } = setup.ports;
  const admin = (path: string, service: string): object => ({
    entryPoints: ["admin"],
    rule: `Path(\`${path}\`)`,
    service,
  });
  const routers = {
    ping: admin(PROBE_PATH, "ping@internal"),
    routers: admin("/api/http/routers", "api@internal"),
    services: admin("/api/http/services", "api@internal"),
  };
  const { name } = REDIRECTS_PLUGIN;
  const middlewares = movesPorts(setup) ? { [name]: { plugin: { [name]: { http, https } } } } : undefined;
  return { [ROUTES_FILE]: stringify({ http: { routers, middlewares } }), ...pluginFiles(pluginsOf(setup)) };
}

function pluginsOf(setup: Setup): Plugin[] {
  return movesPorts(setup) ? [FOLLOWER_PLUGIN, REDIRECTS_PLUGIN] : [FOLLOWER_PLUGIN];
}

function movesPorts({ ports }: Setup): boolean {
  return ports.http !== NODE_PORTS.http || ports.https !== NODE_PORTS.https;
}
