import { posix } from "node:path";
import type { ClusterConfig, NodeFile } from "@kindred/core";
import { parse, stringify } from "smol-toml";
import { z } from "zod";
import { cacheServers, registryServer, SERVER_PORT } from "./servers.ts";
import type { Settings } from "./settings.ts";

const CRI_PLUGIN = "io.containerd.grpc.v1.cri";
const DEFAULT_HOSTS_DIRECTORY = "/etc/containerd/certs.d";

/** Sends pulls from `host` to one of our containers, and to `fallback` if that fails. */
interface Route {
  readonly host: string;
  readonly container: string;
  readonly fallback?: string;
}

export function routes(settings: Settings, network: string): Route[] {
  const { name, host } = registryServer(settings.port, network);
  return [
    { host, container: name },
    { host: `127.0.0.1:${settings.port}`, container: name },
    ...cacheServers(settings, network).map((cache) => ({
      host: cache.host,
      container: cache.name,
      fallback: cache.upstream,
    })),
  ];
}

export function hostsFiles(all: readonly Route[], cluster: ClusterConfig): NodeFile[] {
  const directory = usersChoices(cluster).hostsDirectory ?? DEFAULT_HOSTS_DIRECTORY;
  return all.map((route) => {
    const path = posix.join(directory, route.host, "hosts.toml");
    const host = { [endpoint(route)]: { capabilities: ["pull", "resolve"] } };
    return { path, content: stringify({ server: route.fallback ?? endpoint(route), host }) };
  });
}

/** containerd has two ways to configure registries, and will not start with both. This follows the user's. */
export function containerdPatch(all: readonly Route[], cluster: ClusterConfig): string {
  const registry = usersChoices(cluster).inline
    ? { mirrors: Object.fromEntries(all.map((route) => [route.host, inlineMirror(route)])) }
    : { config_path: DEFAULT_HOSTS_DIRECTORY };
  return stringify({ plugins: { [CRI_PLUGIN]: { registry } } });
}

/** containerd's own fallback is the host over HTTPS, which an upstream may not speak. */
function inlineMirror(route: Route): { endpoint: string[] } {
  return { endpoint: [endpoint(route), ...(route.fallback ? [route.fallback] : [])] };
}

function endpoint({ container }: Route): string {
  return `http://${container}:${SERVER_PORT}`;
}

const registrySection = z.object({
  config_path: z.string().optional(),
  mirrors: z.unknown().optional(),
  configs: z.record(z.string(), z.object({ tls: z.unknown().optional() })).optional(),
});
const patchSchema = z.object({
  plugins: z.record(z.string(), z.object({ registry: registrySection.optional() })),
});

function usersChoices(cluster: ClusterConfig): { inline: boolean; hostsDirectory: string | undefined } {
  const sections = cluster.containerdConfigPatches.flatMap(registrySections);
  const inline =
    sections.some(
      ({ mirrors, configs = {} }) =>
        mirrors !== undefined || Object.values(configs).some(({ tls }) => tls !== undefined),
    ) || cluster.containerdConfigPatchesJSON6902.some((patch) => /["/]mirrors["/]/.test(patch));
  const configPath = sections.findLast((section) => section.config_path)?.config_path;
  return { inline, hostsDirectory: configPath?.split(":")[0] };
}

function registrySections(patch: string): z.output<typeof registrySection>[] {
  try {
    return Object.values(patchSchema.parse(parse(patch)).plugins).flatMap(({ registry }) => registry ?? []);
  } catch {
    // It is about something else, or is malformed, which is reported where patches are applied.
    return [];
  }
}
