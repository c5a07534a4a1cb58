import { posix } from "node:path";
import type { Cancel } from "../../base/cancel.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { ExtraMount } from "../../contract/config.ts";
import overlayFiles from "./scripts/overlay-files.sh";

/** Existing nodes have these paths, so they must not change. */
const OVERLAYS = "/usr/local/lib/kindred/covers";
const SCRIPT = `${OVERLAYS}/mount.sh`;

/** These files repeat the mounts at each boot. They are not in /etc, where users mount drop-ins of their own. */
const AT_EACH_BOOT: readonly NodeFile[] = [
  { path: SCRIPT, content: overlayFiles },
  ...["containerd", "kubelet"].map((service) => ({
    path: `/usr/local/lib/systemd/system/${service}.service.d/00-kindred-covers.conf`,
    content: `[Service]\nExecStartPre=/bin/bash ${SCRIPT} once\n`,
  })),
];

/** Those that repeat the mounts, and last the folder that holds all the rest. */
export const OVERLAY_PATHS = [...AT_EACH_BOOT.map(({ path }) => path), OVERLAYS];

/**
 * The node, but a file that would be written into one of the user's mounts is kept aside and mounted over
 * its path. The node sees the new file, and the host keeps its own.
 */
export function sparingMounts<Handle extends Node>(node: Handle, mounts: readonly ExtraMount[]): Handle {
  const isMounted = ({ path }: NodeFile): boolean => liesInMount(path, mounts);
  const writeFiles: Node["writeFiles"] = async (files, options) => {
    if (!files.some(isMounted)) return node.writeFiles(files, options);
    const placed = files.map((file) => ({ ...file, path: storedPath(file.path, mounts) }));
    await node.writeFiles([...placed, ...AT_EACH_BOOT], options);
    await node.run({ argv: ["bash", SCRIPT, "afresh"] }, options);
  };
  return { ...node, writeFiles };
}

/** Where `sparingMounts` keeps the file that the node shows at a path. */
export function storedPath(path: string, mounts: readonly ExtraMount[]): string {
  return liesInMount(path, mounts) ? posix.join(OVERLAYS, "files", path) : path;
}

/** For after stored files were removed or replaced by other means. */
export async function refreshOverlays(node: Node, options: Cancel): Promise<void> {
  const refresh = '[ ! -f "$0" ] || { mkdir -p "${0%/*}/files" && bash "$0" afresh; }';
  await node.run({ argv: ["sh", "-c", refresh, SCRIPT] }, options);
}

export function liesInMount(path: string, mounts: readonly Pick<ExtraMount, "containerPath">[]): boolean {
  return mounts.some(({ containerPath }) => posix.join(path, "/").startsWith(posix.join(containerPath, "/")));
}

/** A mount's target as an archive would name it, with no doubled or trailing slash. */
export function mountPoint(target: string): string {
  return posix.resolve("/", target);
}
