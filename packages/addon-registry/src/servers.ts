import { createHash } from "node:crypto";
import type { Settings } from "./settings.ts";
import { parseUpstream } from "./upstream.ts";

export const IMAGE = "docker.io/library/registry:2";
export const SERVER_PORT = 5000;
export const DATA_DIRECTORY = "/var/lib/registry";

/** A registry container as one network sees it. */
export interface Server {
  /** The container's name, by which nodes reach it. */
  readonly name: string;
  readonly volume: string;
  /** The host in the image names that it serves. */
  readonly host: string;
}

export interface Cache extends Server {
  readonly upstream: string;
}

export function registryHost(port: number): string {
  return `localhost:${port}`;
}

/** Not every engine can add a network to a container, so each network has its own, over one volume. */
export function registryServer(port: number, network: string): Server {
  const volume = `kindred-registry-${port}`;
  const name = network === "kind" ? volume : uniqueName(volume, network, [network]);
  return { name, volume, host: registryHost(port) };
}

export function cacheServers(settings: Settings, network: string): Cache[] {
  return settings.mirrors
    .flatMap((mirror) => parseUpstream(mirror) ?? [])
    .map(({ host, url }) => {
      const name = uniqueName("kindred-cache", host, [url, network]);
      return { name, volume: name, host, upstream: url };
    });
}

/** A DNS label that shows `hint`, and differs whenever `identity` does. */
function uniqueName(prefix: string, hint: string, identity: readonly string[]): string {
  const slug = hint.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  const digest = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
  return `${prefix}-${slug.slice(0, 30)}-${digest.slice(0, 6)}`;
}
