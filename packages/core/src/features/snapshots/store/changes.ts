import { posix } from "node:path";
import { SHARED_LAYERS } from "../../../kernel/images/linked-var.ts";

/**
 * What `find` says of each file, by absolute path. Paths are decoded as Latin-1, which keeps every byte of
 * a name whatever its real encoding.
 */
export type Listing = ReadonlyMap<string, string>;

export interface Changes {
  /** Parents come before their children. */
  readonly changed: readonly string[];
  readonly removed: string[];
}

/** A node makes these anew at each boot. The last is 64 MB of room that etcd keeps for its next log. */
const REMADE = [
  "/.dockerenv",
  "/etc/machine-id",
  "/etc/alternatives",
  "/var/lib/dpkg/alternatives",
  "/var/lib/kindred-node",
  "/var/log/journal",
  "/var/lib/etcd/member/wal/0.tmp",
];

// Times are cut to whole seconds, since engines lose the rest when they fill a volume from the image.
const PRINT = ["!", "-type", "s", "-printf", String.raw`%p\0%y %m %U %G %s %Ts %l\0`];

const CONTENT = "/var/lib/containerd/io.containerd.content.v1.content";
const BLOB_OR_LAYER = /^\/var\/lib\/containerd\/[^/]+\/(blobs\/sha256\/[\da-f]+|snapshots\/\d+\/fs)$/;

/** Has tar give a blob that it reads from the image or from shared layers the name of the link to it. */
export const NAME_BLOBS = String.raw`--transform=s,^\.\(${CONTENT}/kindred-image\|${SHARED_LAYERS}/blobs\)/,.${CONTENT}/blobs/sha256/,S`;

/** The paths that a snapshot leaves alone: other file systems, such as a user's mounts, and what a boot remakes. */
export function foreignPaths(mountPoints: readonly string[]): string[] {
  return [...new Set([...REMADE, ...mountPoints])].filter((path) => path !== "/" && path !== "/var");
}

/** The command that prints a listing of a container's own files and its /var. */
export function listingCommand(foreign: readonly string[]): string[] {
  const pruned = foreign.flatMap((path) => ["-path", path.replaceAll(/[\\*?[]/g, "\\$&"), "-prune", "-o"]);
  return ["find", "/", "-mindepth", "1", ...pruned, ...PRINT];
}

/** containerd's blobs and layers that are links, with what each leads to. A snapshot holds that in the link's place. */
export function linksIn(listing: Listing): Map<string, string> {
  const links = new Map<string, string>();
  for (const [path, facts] of listing) {
    if (facts.startsWith("l") && BLOB_OR_LAYER.test(path))
      links.set(path, posix.resolve(path, "..", facts.slice(facts.lastIndexOf(" ") + 1)));
  }
  return links;
}

/** The command that lists these links as if they were what they lead to. */
export function linkListingCommand(links: Iterable<string>): string[] {
  return ["find", "-H", ...links, ...PRINT];
}

/** The paths by which tar, with `NAME_BLOBS`, reads through the links. */
export function throughLinks(paths: readonly string[], links: ReadonlyMap<string, string>): string[] {
  return paths.map((path) =>
    links.has(path) && path.endsWith("/fs") ? `${path}/.` : (links.get(path) ?? path),
  );
}

export function parseListing(output: Buffer): Listing {
  const fields = output.toString("latin1").split("\0");
  const listing = new Map<string, string>();
  for (let index = 0; index + 1 < fields.length; index += 2)
    listing.set(fields[index] ?? "", fields[index + 1] ?? "");
  return listing;
}

/** What turns the image's files into the node's. */
export function changesBetween(image: Listing, node: Listing, foreign: readonly string[]): Changes {
  const untouchable = new Set(foreign.map((path) => Buffer.from(path).toString("latin1")));
  const removed: string[] = [];
  for (const [path, facts] of image) {
    // The first letter is the file's type. One whose type changed must go before its successor can come.
    if (node.get(path)?.[0] === facts[0] || isWithin(path, untouchable)) continue;
    removed.push(path);
    untouchable.add(path);
  }
  return {
    changed: [...node].filter(([path, facts]) => image.get(path) !== facts).map(([path]) => path),
    removed,
  };
}

function isWithin(path: string, roots: ReadonlySet<string>): boolean {
  return path !== "" && (roots.has(path) || isWithin(path.slice(0, path.lastIndexOf("/")), roots));
}

/** The paths as `tar --null` and `xargs -0` read them, relative to the root. */
export function nullSeparated(paths: readonly string[]): Buffer {
  return Buffer.from(paths.map((path) => `.${path}\0`).join(""), "latin1");
}

/** Leaves out the files in the layers' directories. Directories are kept, since a layer need not list its own. */
export function withoutLayers(
  paths: readonly string[],
  listing: Listing,
  layers: ReadonlySet<string>,
): string[] {
  const isInLayer = (path: string): boolean =>
    layers.has(/^.*?\/snapshots\/\d+\/fs(?=\/)/.exec(path)?.[0] ?? "");
  return paths.filter((path) => !isInLayer(path) || listing.get(path)?.[0] === "d");
}
