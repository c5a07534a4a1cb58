import { posix } from "node:path";
import type { Bytes, Cancel, Container, Containers } from "@kindred/core/provider";

/** Does the work of `copyOut` for the whole of one of a container's volumes. */
export type VolumeExport = (image: string, volume: Container["volumes"][number], options: Cancel) => Bytes;

/**
 * For an engine that, in a stopped container, looks only at where an archive goes, and so writes beneath
 * the volumes that its entries reach into. Each volume gets its share of the archive in a copy of its own.
 * Such an engine also names a volume's own archive after its place on the host, which this puts right.
 */
export function copyingThroughVolumes(containers: Containers, exportVolume?: VolumeExport): Containers {
  // A container's image and volumes never change, and its ID is never used again.
  const layouts = new Map<string, Pick<Container, "image" | "volumes">>();

  const inspect: Containers["inspect"] = async (names, options) => {
    const found = await containers.inspect(names, options);
    for (const { id, image, volumes } of found) layouts.set(id, { image, volumes });
    return found;
  };
  const layoutOf = async (container: string, options: Cancel): Promise<ReturnType<typeof layouts.get>> =>
    layouts.get(container) ?? (await inspect([container], options))[0];

  return {
    ...containers,
    inspect,

    async remove(container, options) {
      layouts.delete(container);
      await containers.remove(container, options);
    },

    async copyIn(container, directory, archive, options) {
      const mountPoints = ((await layoutOf(container, options))?.volumes ?? [])
        .map(({ target }) => posix.relative(directory, target))
        .filter((path) => path !== "" && path.split("/")[0] !== "..");
      if (mountPoints.length === 0) return containers.copyIn(container, directory, archive, options);
      const { splitArchive } = await import("./archives.ts");
      await splitArchive(archive, mountPoints, (mountPoint, part) =>
        containers.copyIn(container, posix.join(directory, mountPoint), part, options),
      );
    },

    async *copyOut(container, path, options) {
      const layout = await layoutOf(container, options);
      const volume = layout?.volumes.find(({ target }) => posix.relative(target, path) === "");
      if (!layout || !volume) {
        yield* containers.copyOut(container, path, options);
      } else if (exportVolume) {
        yield* exportVolume(layout.image, volume, options);
      } else {
        const { withTopEntry } = await import("./archives.ts");
        yield* withTopEntry(containers.copyOut(container, path, options), posix.basename(path));
      }
    },
  };
}
