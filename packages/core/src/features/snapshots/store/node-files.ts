// A node's archive holds only what differs from its image. containerd keeps each layer of a pod's image twice: packed,
// and unpacked into a directory. The second is nearly all that a node writes, so it is left out and unpacked again.
import { randomBytes } from "node:crypto";
import { PassThrough, Readable, type Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Cancel } from "../../../base/cancel.ts";
import { KindredError } from "../../../base/errors.ts";
import type { Node } from "../../../contract/cluster.ts";
import { CALL_LABEL, OWNER_LABEL } from "../../../contract/names.ts";
import type { Bytes, Command, CommandResult } from "../../../contract/provider/index.ts";
import type { Run } from "../../../kernel/context/context.ts";
import {
  changesBetween,
  foreignPaths,
  linkListingCommand,
  linksIn,
  type Listing,
  listingCommand,
  NAME_BLOBS,
  nullSeparated,
  parseListing,
  throughLinks,
  withoutLayers,
} from "./changes.ts";
import findLayers from "./scripts/find-layers.sh";
import restoreLayers from "./scripts/restore-layers.sh";
import unpack from "./scripts/unpack.sh";

type Exec = (command: Command) => Promise<CommandResult>;

// The node's own tar does the work, since an engine's copy loses the attributes that overlayfs relies on.
const TAR = ["tar", "--numeric-owner", "--xattrs", "--xattrs-include=*", "--xattrs-exclude=security.selinux"];
const CREATE = [
  "--directory=/",
  "--create",
  "--file=-",
  "--format=posix",
  "--sparse",
  "--blocking-factor=256",
];
const PATHS_FROM_INPUT = ["--no-recursion", "--null", "--files-from=-"];
/** This file travels in the node's archive. Each line names a layer's directory, and the blob that fills it. */
const LAYER_LIST = "/var/lib/containerd/kindred-layers";
/** The container that lists an image ends by itself after this, in case the call is killed. */
const READER_LIFETIME_SECONDS = "600";

/** The image that a node's files are compared with. */
export interface Baseline {
  readonly listing: Listing;
  readonly layers: string[];
}

/** Lists the files of an image, in a short-lived container. */
export async function readBaseline(run: Run, image: string): Promise<Baseline> {
  const { containers, images } = run.provider;
  const layers = [...((await images.inspect(image, run))?.layers ?? [])];
  const spec = {
    name: `kindred-snapshot-${randomBytes(4).toString("hex")}`,
    image,
    argv: ["sleep", READER_LIFETIME_SECONDS],
    // A machine, as nodes are, so that files have the same owners where the engine remaps users.
    machine: true,
    labels: { [OWNER_LABEL]: run.cluster.name, [CALL_LABEL]: run.callId },
  };
  run.signal.throwIfAborted();
  // Not cancellable, or the container could appear after its removal.
  const id = await containers.create(spec, {});
  try {
    await containers.start(id, run);
    const { listing } = await list((command) => containers.exec(id, command, run), `image "${image}"`);
    return { listing, layers };
  } finally {
    await containers.remove(id, {});
  }
}

interface Packing {
  readonly image: Listing;
  readonly output: Writable;
  /** Mount points whose files are saved as the node's own. */
  readonly mounts?: readonly string[];
}

/** Writes an archive of all that differs from a paused node's image, and resolves with the paths that are gone. */
export async function packChanges(
  node: Node,
  { image, output, mounts }: Packing,
  options: Cancel,
): Promise<string[]> {
  const subject = `node "${node.name}"`;
  const layers = await node.run({ argv: ["bash", "-c", findLayers, "find-layers", "/var/lib"] }, options);
  const exec: Exec = (command) => node.exec(command, options);
  const { listing: own, foreign } = await list(exec, subject, mounts);
  const links = linksIn(own);
  const linked = links.size > 0 ? await readListing(exec, subject, linkListingCommand(links.keys())) : [];
  const listing = new Map([...own, ...linked]);
  const { changed, removed } = changesBetween(image, listing, foreign);
  const paths = throughLinks(withoutLayers(changed, listing, new Set(layers.match(/^\S+/gm))), links);

  const argv = [...TAR, ...CREATE, NAME_BLOBS, ...PATHS_FROM_INPUT];
  const result = await node.exec(
    { argv, stdin: Readable.from([nullSeparated(paths)]), stdout: output },
    options,
  );
  // 1 says that a file changed as it was read, which with every pod paused can only be the system's own log.
  if (result.exitCode > 1) throw unreadable(subject, result);
  await node.run({ argv: ["rm", "-f", LAYER_LIST] }, options);
  return removed;
}

/**
 * Turns the files of a node that is fresh from the image into those of the archive. That travels as a command's
 * input, since an engine's copy fails on some of the mounts that a node may have.
 */
export async function unpackChanges(
  node: Node,
  { archive, removed }: { readonly archive: Bytes; readonly removed: readonly string[] },
  options: Cancel,
): Promise<void> {
  const list = nullSeparated(removed);
  async function* input(): Bytes {
    yield list;
    yield* archive;
  }
  const argv = ["bash", "-c", unpack, "unpack", "/", String(list.length), ...TAR];
  await node.run({ argv, stdin: input() }, options);
  await node.run({ argv: ["sh", "-c", restoreLayers, "restore-layers", LAYER_LIST] }, options);
}

async function list(
  exec: Exec,
  subject: string,
  ownMounts: readonly string[] = [],
): Promise<{ listing: Listing; foreign: string[] }> {
  const mounts = await exec({ argv: ["cat", "/proc/self/mountinfo"] });
  if (mounts.exitCode !== 0) throw unreadable(subject, mounts);
  const foreign = foreignPaths(mountPoints(mounts.stdout).filter((path) => !ownMounts.includes(path)));
  return { listing: await readListing(exec, subject, listingCommand(foreign)), foreign };
}

async function readListing(exec: Exec, subject: string, argv: readonly string[]): Promise<Listing> {
  const stdout = new PassThrough();
  const [result, output] = await Promise.all([
    exec({ argv, stdout }).finally(() => stdout.end()),
    buffer(stdout),
  ]);
  if (result.exitCode !== 0) throw unreadable(subject, result);
  return parseListing(output);
}

export function mountPoints(mountinfo: string): string[] {
  const unescape = (field: string): string =>
    field.replaceAll(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
  return mountinfo.split("\n").flatMap((line) => line.split(" ").slice(4, 5).map(unescape));
}

function unreadable(subject: string, { stderr, exitCode }: CommandResult): KindredError {
  const reason = stderr.trim().split("\n").slice(-5).join("\n") || `exit status ${exitCode}`;
  return new KindredError("SNAPSHOT_FAILED", `could not read the files of ${subject}: ${reason}`);
}
