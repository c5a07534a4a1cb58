import { PassThrough } from "node:stream";
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Bytes } from "../../contract/provider/index.ts";
import { invalidArchive } from "./archive-files.ts";
import { CTR, type NodeStore, surveyStore, surveyStores } from "./node-store.ts";
import { transfer } from "./transfer.ts";

/** The control plane's images. A node of another version has its own. */
const CONTROL_PLANE = /\/(kube-(apiserver|controller-manager|scheduler)(-\w+)?|etcd)[:@]/;

/** Gives a new node each image that was loaded into all the others, under the names that they share. */
export async function copySharedImages(work: Work, others: readonly Node[], node: Node): Promise<void> {
  const [donors, store] = await Promise.all([surveyStores(others, work), surveyStore(node, work)]);
  const [donor] = donors;
  const shared = [...sharedImages(donors, store)];
  if (!donor || shared.length === 0) return;
  const oneNameEach = shared.flatMap(([, names]) => names.slice(0, 1));
  await transfer(work, {
    stores: [store],
    open: (signal) => exportImages(donor, oneNameEach, signal),
    select: (exported) =>
      shared.map(([target, names]) => {
        const label = JSON.stringify(names[0]);
        const image = exported.find(({ ids }) => ids.includes(target));
        if (!image) throw invalidArchive(`of node "${donor.node.name}" lacks ${label}`);
        return { label, names, image };
      }),
  });
}

/** The names that the new node lacks, by the digest that they stand for. */
export function sharedImages(donors: readonly NodeStore[], store: NodeStore): Map<string, string[]> {
  const byTarget = new Map<string, string[]>();
  for (const [name, { target, keepsLayers, unpacked }] of donors[0]?.images ?? []) {
    const isShared = donors.every(({ images }) => images.get(name)?.target === target);
    // What came with the node image is still packed, unless a pod has used it.
    if (isShared && keepsLayers && unpacked) byTarget.set(target, [...(byTarget.get(target) ?? []), name]);
  }
  const lacking = [...byTarget].map(([target, all]): [string, string[]] => {
    // containerd gives every image its ID as a name too, and on the new node may be doing so just now.
    const names = all.length > 1 ? all.filter((name) => !name.startsWith("sha256:")) : all;
    return [target, names.filter((name) => !store.images.get(name)?.ids.has(target))];
  });
  return new Map(
    lacking.filter(([, names]) => names.length > 0 && !names.some((name) => CONTROL_PLANE.test(name))),
  );
}

function exportImages(
  { node, importsLocally }: NodeStore,
  names: readonly string[],
  signal: AbortSignal,
): Bytes {
  const stdout = new PassThrough();
  const argv = [...CTR, "images", "export", ...(importsLocally ? ["--local"] : []), "-", ...names];
  node.run({ argv, stdout }, { signal }).then(
    () => stdout.end(),
    (error: unknown) => stdout.destroy(error as Error),
  );
  // The reader reports it, if it is still reading.
  return stdout.on("error", () => undefined);
}
