import { randomBytes } from "node:crypto";
import { PassThrough, Readable, type Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Cancel } from "../../../base/cancel.ts";
import { KindredError } from "../../../base/errors.ts";
import type { Node } from "../../../contract/cluster.ts";
import type { Bytes, Command, CommandResult, Labels, Provider } from "../../../contract/provider/index.ts";
import {
  changesBetween,
  foreignPaths,
  type Listing,
  listingCommand,
  nullSeparated,
  parseListing,
} from "./changes.ts";
import { restoreLayers, withLayerList, withoutLayers } from "./layers.ts";
import unpack from "./scripts/unpack.sh";

type Exec = (command: Command) => Promise<CommandResult>;

// The node's own tar does the work, since an engine's copy loses the attributes that overlayfs relies on.
const TAR = ["tar", "--numeric-owner", "--xattrs", "--xattrs-include=*", "--xattrs-exclude=security.selinux"];
/** Of a container that is left behind by a killed call. */
const READER_LIFETIME_SECONDS = "600";

/** Lists the files of an image, in a short-lived container. */
export async function listImage(
  provider: Provider,
  { image, labels }: { readonly image: string; readonly labels: Labels },
  options: Cancel,
): Promise<Listing> {
  const name = `kindred-snapshot-${randomBytes(4).toString("hex")}`;
  const argv = ["sleep", READER_LIFETIME_SECONDS];
  options.signal?.throwIfAborted();
  // A machine, as nodes are, so that files have the same owners where the engine remaps users.
  const spec = { name, image, argv, machine: true, labels };
  // Not cancellable, or the container could appear after its removal.
  const id = await provider.containers.create(spec, {});
  try {
    await provider.containers.start(id, options);
    return (await list((command) => provider.containers.exec(id, command, options), `image "${image}"`))
      .listing;
  } finally {
    await provider.containers.remove(id, {});
  }
}

/** Writes an archive of all that differs from the node's image, and resolves with the paths that are gone. */
export function packChanges(node: Node, packing: Packing, options: Cancel): Promise<readonly string[]> {
  return withLayerList(node, (layers) => packAllBut(node, { ...packing, layers }, options), options);
}

interface Packing {
  readonly image: Listing;
  readonly output: Writable;
}

async function packAllBut(
  node: Node,
  { image, output, layers }: Packing & { readonly layers: ReadonlySet<string> },
  options: Cancel,
): Promise<readonly string[]> {
  const { listing, foreign } = await list((command) => node.exec(command, options), `node "${node.name}"`);
  const { changed, removed } = changesBetween(image, listing, foreign);
  const argv = [
    ...TAR,
    "--directory=/",
    "--create",
    "--file=-",
    "--format=posix",
    "--sparse",
    "--blocking-factor=256",
  ];
  const selection = ["--no-recursion", "--null", "--files-from=-"];
  const stdin = Readable.from([nullSeparated(withoutLayers(changed, listing, layers))]);
  const result = await node.exec({ argv: [...argv, ...selection], stdin, stdout: output }, options);
  // 1 says that a file changed as it was read, which with every pod paused can only be the system's own log.
  if (result.exitCode > 1) throw unreadable(`node "${node.name}"`, result);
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
  await restoreLayers(node, options);
}

async function list(exec: Exec, subject: string): Promise<{ listing: Listing; foreign: string[] }> {
  const mounts = await exec({ argv: ["cat", "/proc/self/mountinfo"] });
  if (mounts.exitCode !== 0) throw unreadable(subject, mounts);
  const foreign = foreignPaths(mountPoints(mounts.stdout));
  const stdout = new PassThrough();
  const [result, output] = await Promise.all([
    exec({ argv: listingCommand(foreign), stdout }).finally(() => stdout.end()),
    buffer(stdout),
  ]);
  if (result.exitCode !== 0) throw unreadable(subject, result);
  return { listing: parseListing(output), foreign };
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
