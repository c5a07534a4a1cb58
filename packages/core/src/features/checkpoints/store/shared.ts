// PersistentVolumes that lie in a volume which all nodes mount. The first control plane keeps their one copy.
import { posix } from "node:path";
import type { Cancel } from "../../../base/cancel.ts";
import type { Work } from "../../../base/work.ts";
import type { Node } from "../../../contract/cluster.ts";
import { whileHeld } from "../../../kernel/node/hold.ts";
import { holdingStep, type RemovedContainer, removedIn, runStep } from "./node-steps.ts";
import { dataDirectory, type Manifest, type SavedVolume, type SharedFiles } from "./store.ts";

type Saved = Pick<Manifest, "name" | "shared">;

/** A volume whose files are not the checkpoint's. */
export interface ChangedVolume extends SavedVolume {
  readonly root: string;
  readonly copy: string;
}

/** Tells the volumes in the shared `roots` from the nodes' own. Those in one folder of a root are saved as one. */
export function divideVolumes(
  volumes: readonly SavedVolume[],
  roots: readonly string[],
): { own: SavedVolume[]; shared: SharedFiles[] } {
  const liesIn = (root: string, { path }: SavedVolume): boolean => `${path}/`.startsWith(`${root}/`);
  const shared = roots.map((root) => {
    const inside = volumes.filter((volume) => liesIn(root, volume));
    const isRootItself = inside.some(({ path }) => path === root);
    const podsByFolder = new Map<string, string[]>();
    for (const { path, pods } of inside) {
      const folder = isRootItself ? root : posix.join(root, ...posix.relative(root, path).split("/", 1));
      podsByFolder.set(folder, [...(podsByFolder.get(folder) ?? []), ...pods]);
    }
    return { root, volumes: [...podsByFolder].map(([path, pods]) => ({ path, pods })) };
  });
  return { own: volumes.filter((volume) => !roots.some((root) => liesIn(root, volume))), shared };
}

export async function saveShared(keeper: Node, { name, shared = [] }: Saved, options: Cancel): Promise<void> {
  for (const [index, { root, volumes }] of shared.entries()) {
    const paths = volumes.map(({ path }) => path);
    await runStep(keeper, ["in_shared", root, "save", directoryOf(name, index), root, ...paths], options);
  }
}

/** Keeps provisioners out, since halfway through a rewind a volume may look released, and they would remove its files. */
export function whileSharedLocked<T>(
  keeper: Node,
  { shared = [] }: Saved,
  work: () => Promise<T>,
): Promise<T> {
  return whileHeld(
    shared.map(({ root }) => holdingStep(keeper, ["hold_folder", root])),
    work,
  );
}

/** Removes the volumes that were provisioned since the checkpoint, and finds those that have changed. */
export async function sweepShared(
  keeper: Node,
  { name, shared = [] }: Saved,
  options: Cancel,
): Promise<ChangedVolume[]> {
  const changed: ChangedVolume[] = [];
  for (const [index, { root, volumes }] of shared.entries()) {
    const directory = directoryOf(name, index);
    const step = ["in_shared", root, "compare", directory, root, ...volumes.map(({ path }) => path)];
    for (const number of (await runStep(keeper, step, options)).match(/\d+/g) ?? [])
      changed.push({
        ...(volumes[Number(number)] as SavedVolume),
        root,
        copy: `${directory}/volume-${number}`,
      });
  }
  return changed;
}

interface PuttingBack {
  readonly keeper: Node;
  readonly changed: readonly ChangedVolume[];
  /** The nodes whose pods may mount those volumes. */
  readonly users: readonly Node[];
  /** Runs once the files are back, and before those pods start again. */
  readonly beforeRestart: () => Promise<unknown>;
}

/** Ends the volumes' containers on all nodes, and holds the kubelets until the files are back. */
export function putBackShared(
  work: Work,
  { keeper, changed, users, beforeRestart }: PuttingBack,
): Promise<RemovedContainer[]> {
  const input = `${changed.flatMap(({ pods }) => pods).join(" ")}\n`;
  const holds = users.map((node) => ({ ...holdingStep(node, ["hold_pods"]), input }));
  return whileHeld(holds, async (lines) => {
    for (const { root, path, copy } of changed)
      await runStep(keeper, ["in_shared", root, "replace", path, copy], work);
    await beforeRestart();
    return lines.flatMap((line) => removedIn(line.replaceAll(";", "\n")));
  });
}

function directoryOf(checkpoint: string, index: number): string {
  return `${dataDirectory(checkpoint)}/shared-${index}`;
}
