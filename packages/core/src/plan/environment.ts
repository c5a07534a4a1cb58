import type { Environment } from "../base/environment.ts";
import type { ClusterConfig } from "../contract/config.ts";
import { endpointHost, nameNodes } from "../contract/names.ts";
import type { ProxySettings } from "../contract/provider/index.ts";

export interface EnvironmentInput {
  readonly cluster: ClusterConfig;
  /** The caller's environment. */
  readonly hostEnv: Environment;
  readonly engineProxy: ProxySettings | undefined;
  /** Subnets and host names that must be reached directly, besides the cluster's own. */
  readonly subnets: readonly string[];
  readonly directHosts: readonly string[];
}

/** The variables that every node gets. */
export function planEnvironment(input: EnvironmentInput): Record<string, string> {
  const { dnsSearch } = input.cluster.networking;
  return { ...proxyVariables(input), ...(dnsSearch && { KIND_DNS_SEARCH: dnsSearch.join(" ") }) };
}

function proxyVariables(input: EnvironmentInput): Record<string, string> {
  const { cluster, hostEnv } = input;
  const read = (name: string): string | undefined =>
    [hostEnv[name], hostEnv[name.toLowerCase()]].find(Boolean);
  const own = { httpProxy: read("HTTP_PROXY"), httpsProxy: read("HTTPS_PROXY"), noProxy: read("NO_PROXY") };
  const fallback =
    own.httpProxy === undefined && own.httpsProxy === undefined ? input.engineProxy : undefined;
  const { httpProxy, httpsProxy } = fallback ?? own;
  const noProxy = own.noProxy ?? fallback?.noProxy;
  if (![httpProxy, httpsProxy, noProxy].some(Boolean)) return {};

  const direct = [
    ...input.subnets,
    noProxy,
    cluster.networking.serviceSubnet,
    cluster.networking.podSubnet,
    ...nameNodes(cluster.name, cluster.nodes).map(({ name }) => name),
    endpointHost(cluster.name, cluster.nodes),
    ...input.directHosts,
    ".svc",
    ".svc.cluster",
    ".svc.cluster.local",
  ];
  const variables = {
    HTTP_PROXY: httpProxy,
    HTTPS_PROXY: httpsProxy,
    NO_PROXY: [...new Set(direct)].filter(Boolean).join(","),
  };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) =>
      value ? [name, name.toLowerCase()].map((spelling) => [spelling, value]) : [],
    ),
  );
}

/** The proxy variables that point at loopback, which in a node is the node itself. */
export function loopbackProxies(env: Readonly<Record<string, string>>): string[] {
  const loopback = /^(\w+:\/\/)?([^/]*@)?(localhost|127\.[\d.]+|\[::1\])(:\d+)?(\/|$)/i;
  return ["HTTP_PROXY", "HTTPS_PROXY"].filter((name) => loopback.test(env[name] ?? ""));
}

/**
 * The image's entrypoint pastes the proxy variables between quotes in systemd's config, where `\`, `"` and,
 * in newer versions, `%` are syntax. If they hold any, this gives them as an environment file, which every
 * version reads alike. Escaping the container's own variables would spoil them for all else in the node.
 */
export function proxyEnvironmentFile(env: Readonly<Record<string, string>>): string | undefined {
  const variables = Object.entries(env).filter(([name]) => /^(HTTPS?|NO)_PROXY$/.test(name));
  if (!variables.some(([, value]) => /[%"\\\n]/.test(value))) return undefined;
  return variables.map(([name, value]) => `${name}="${value.replaceAll(/["\\$`]/g, "\\$&")}"\n`).join("");
}
