export interface Upstream {
  /** As it appears in image names. */
  readonly host: string;
  /** Where its API is. */
  readonly url: string;
}

const DOCKER_HUB: Upstream = { host: "docker.io", url: "https://registry-1.docker.io" };
const LABEL = "[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";
const UPSTREAM = new RegExp(`^(?:(https?)://)?(${LABEL}(?:\\.${LABEL})*)(?::([1-9]\\d{0,4}))?/?$`);

/** Reads `[SCHEME://]HOST[:PORT]`. */
export function parseUpstream(text: string): Upstream | undefined {
  const [, scheme = "https", name, port] = UPSTREAM.exec(text) ?? [];
  if (name === undefined || Number(port) > 65535) return undefined;
  const host = port === undefined ? name : `${name}:${port}`;
  // In an image name, a first word with no dot or port is a Docker Hub account.
  if (!/[.:]/.test(host)) return undefined;
  return /^((index|registry-1)\.)?docker\.io$/.test(host) ? DOCKER_HUB : { host, url: `${scheme}://${host}` };
}
