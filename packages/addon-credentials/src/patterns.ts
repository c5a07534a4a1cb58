/** The kubelet's rules for `matchImages` and for the keys of a plugin's reply. */
import { parseReference } from "@kindred/core/addon";

interface Parts {
  readonly host: string;
  readonly port: string;
  /** Empty, or begins with a slash. */
  readonly path: string;
}

function split(text: string): Parts {
  const [, host = "", port = "", path = ""] = /^(\[[^/\]]*\]|[^/:]*)(?::([^/]*))?(.*)$/s.exec(text) ?? [];
  return { host, port, path };
}

/** Why the pattern does not match a repository (see `repositoryOf`), or `undefined` if it does. */
export function mismatch(pattern: string, repository: string): string | undefined {
  const wanted = split(pattern);
  const actual = split(repository);
  const globs = wanted.host.split(".");
  const labels = actual.host.split(".");
  if (globs.length !== labels.length && wanted.host.includes("*")) {
    return `"*" never spans a dot, and ${actual.host} has ${labels.length} dot-separated parts, not ${globs.length}`;
  }
  if (
    globs.length !== labels.length ||
    !globs.every((glob, index) => matchesGlob(glob, labels[index] ?? ""))
  ) {
    return `the host is ${actual.host}`;
  }
  if (wanted.port !== actual.port) return `ports must be equal, and the image has ${actual.port || "none"}`;
  if (!actual.path.startsWith(wanted.path))
    return `the path ${actual.path} does not begin with ${wanted.path}`;
  return undefined;
}

function matchesGlob(glob: string, label: string): boolean {
  const literals = glob.split(/\*+/).map((literal) => literal.replace(/\W/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(label);
}

/** A reply's keys are read more leniently, like those of a docker config file. */
export function keyMatches(key: string, repository: string): boolean {
  const pattern = key.replace(/^https?:\/\//, "").replace(/^([^/]*)\/v[12](?=\/)/, "$1");
  if (/^index\.docker\.io\/?$/.test(pattern)) return repository.startsWith("docker.io/");
  return mismatch(pattern, repository) === undefined;
}

/** Why no image can match the pattern, or `undefined` if some can. */
export function whyUnmatchable(pattern: string): string | undefined {
  if (pattern.includes("://")) return `image names have no scheme; use "${pattern.replace(/^.*:\/\//, "")}"`;
  const { host, port, path } = split(pattern);
  const registry = port === "" ? host : `${host}:${port}`;
  if (!/^([a-z\d*-]+(\.[a-z\d*-]+)*|\[[a-f\d:]+\])$/i.test(host)) {
    return 'it must begin with a host name, in which "*" is the only wildcard';
  }
  if (port.includes("*")) return "ports take no wildcards; list each port";
  if (!/^\d*$/.test(port)) return 'what follows ":" must be a port, and tags are never matched';
  if (path.includes("*")) {
    const prefix = path.slice(0, path.indexOf("*")).replace(/^\/$/, "");
    return `paths take no wildcards, and already match by prefix; use "${registry}${prefix}"`;
  }
  if (/[:@]/.test(path)) return "the kubelet drops an image's tag and digest before it matches";
  if (!/^(\/[a-z\d][a-z\d._-]*)*\/?$/.test(path)) {
    return 'the path of an image holds only lower-case letters, digits, and ".", "_", "-" or "/" between them';
  }
  if (registry === "index.docker.io") return `the kubelet calls that registry "docker.io"`;
  if (!namesRegistry(registry) && mismatch(registry, "localhost/") !== undefined && !host.includes("*")) {
    return `short names are expanded first; use "${repositoryOf(pattern.replace(/\/$/, "")) ?? "docker.io"}"`;
  }
  return undefined;
}

function namesRegistry(word: string): boolean {
  return word === "localhost" || /[.:A-Z]/.test(word);
}

/** An image's name as the kubelet hands it to plugins: in full, with no tag or digest. */
export function repositoryOf(image: string): string | undefined {
  return parseReference(image)?.repository;
}
