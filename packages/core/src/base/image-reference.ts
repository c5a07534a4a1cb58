export interface Reference {
  /** With its registry, as the kubelet completes it: `docker.io/library/app`. */
  readonly repository: string;
  readonly tag: string | undefined;
  readonly digest: string | undefined;
}

const HOST = /^(?:[a-zA-Z\d](?:[a-zA-Z\d.-]*[a-zA-Z\d])?|\[[a-fA-F\d:]+\])(?::\d+)?$/;
const PATH_PART = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const SUFFIXES = /^([^@]+?)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[a-f\d]{64}))?$/;

export function parseReference(text: string): Reference | undefined {
  const [, name, tag, digest] = SUFFIXES.exec(text) ?? [];
  if (name === undefined) return undefined;
  const parts = name.split("/");
  const named = parts.length > 1 && /[.:A-Z]|^localhost$/.test(parts[0] ?? "") ? parts.shift() : undefined;
  const host = named === undefined || named === "index.docker.io" ? "docker.io" : named;
  if (!HOST.test(host) || !parts.every((part) => PATH_PART.test(part))) return undefined;
  if (host === "docker.io" && parts.length === 1) parts.unshift("library");
  return { repository: [host, ...parts].join("/"), tag, digest };
}

/** The name that a node looks up when a pod asks for the reference. A digest overrides the tag. */
export function lookupName({ repository, tag, digest }: Reference): string {
  return digest ? `${repository}@${digest}` : `${repository}:${tag ?? "latest"}`;
}

export function parseReferences(texts: readonly string[]): Reference[] {
  return texts.flatMap((text) => parseReference(text) ?? []);
}

/** An image that was built as `app:dev` may be stored as `localhost/app:dev`. This gives the former. */
export function withoutLocalhost(name: string): string | undefined {
  const reference = name.startsWith("localhost/")
    ? parseReference(name.slice("localhost/".length))
    : undefined;
  return reference && lookupName(reference);
}
