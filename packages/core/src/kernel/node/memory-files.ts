// A node's /tmp is a tmpfs, and many configs put etcd or a volume there for speed.
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import script from "./scripts/memory-files.sh";

/**
 * Packs the files that a node keeps in memory into its volume, and tells whether there were any. Its next boot
 * unpacks them before any pod runs.
 */
export async function saveMemoryFiles(
  node: Node,
  options: Cancel & { readonly isStopping?: boolean; readonly without?: readonly string[] },
): Promise<boolean> {
  const { isStopping, without = [] } = options;
  const argv = ["bash", "-c", script, "memory-files", isStopping ? "stop-and-save" : "save", ...without];
  const { exitCode, stdout, stderr } = await node.exec({ argv }, options);
  if (exitCode === 0) return stdout.includes("saved");
  throw new KindredError(
    /no space left|wrote only|quota/i.test(stderr) ? "DISK_FULL" : "COMMAND_FAILED",
    `the files that node "${node.name}" keeps in memory could not be saved: ${stderr.trim()}`,
    { remedy: "Free some space on the engine's disk, or delete what you do not need from the node's /tmp." },
  );
}

/** For a node that goes on running after a save. */
export async function discardMemoryFiles(node: Node, options: Cancel): Promise<void> {
  await node.run({ argv: ["bash", "-c", script, "memory-files", "discard"] }, options);
}

/** Where a node's etcd keeps the cluster's objects, if the node has one. */
export async function etcdDataFolder(node: Node, options: Cancel): Promise<string | undefined> {
  if (node.role !== "control-plane") return undefined;
  const manifest = await node
    .readFile("/etc/kubernetes/manifests/etcd.yaml", options)
    .catch(ignoring("NOT_FOUND"));
  return /^ *- --data-dir=(.*)$/m.exec(String(manifest))?.[1];
}
