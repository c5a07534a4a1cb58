import { randomBytes } from "node:crypto";
import { ignoring, settled, type Containers, type Mount, type Volumes } from "@kindred/provider-kit";

const PREFIX = "kindred-unnamed-";
/** The volumes with that prefix that a container mounts by name, with spaces between them. They outlive it. */
const BORROWED_LABEL = "io.kindred.borrowed-volumes.v1";

/** `nocopy` is an option of the volume. As one of the mount, some versions of podman pass it on to runc, which may refuse it. */
export interface VolumeKinds {
  readonly seeded: Volumes;
  readonly empty: Volumes;
}

/**
 * podman cannot label an unnamed volume, and a prune leaves it behind for good. So one with labels is made as a
 * named volume, and removed with its container.
 */
export function labellingVolumes(containers: Containers, { seeded, empty }: VolumeKinds): Containers {
  async function removeAll(names: readonly string[]): Promise<void> {
    // One that is in use belongs to a container that is being removed by another call, or was made after all.
    for (const name of names) await seeded.remove(name, {}).catch(ignoring("VOLUME_IN_USE"));
  }

  return {
    ...containers,

    async create(spec, options) {
      const made: string[] = [];
      const mounts: Mount[] = [];
      const borrowed = (spec.mounts ?? []).flatMap((mount) =>
        mount.type === "volume" && mount.name?.startsWith(PREFIX) ? [mount.name] : [],
      );
      const labels =
        borrowed.length > 0 ? { ...spec.labels, [BORROWED_LABEL]: borrowed.join(" ") } : spec.labels;
      try {
        for (const mount of spec.mounts ?? []) {
          if (mount.type !== "volume" || mount.name !== undefined || (!mount.labels && !mount.empty)) {
            mounts.push(mount);
            continue;
          }
          const name = PREFIX + randomBytes(12).toString("hex");
          made.push(name);
          const volumes = mount.empty ? empty : seeded;
          // By this label `kind delete cluster` finds a node's volumes.
          await settled(options, (patient) =>
            volumes.create({ name, labels: { ...mount.labels, [spec.name]: "true" } }, patient),
          );
          mounts.push({ type: "volume", name, target: mount.target });
        }
        return await containers.create({ ...spec, labels, mounts }, options);
      } catch (error) {
        await removeAll(made);
        throw error;
      }
    },

    async remove(container, options) {
      const [found] = await containers.inspect([container], options);
      await containers.remove(container, options);
      const borrowed = found?.labels[BORROWED_LABEL]?.split(" ") ?? [];
      await removeAll(
        (found?.volumes ?? [])
          .map(({ name }) => name)
          .filter((name) => name.startsWith(PREFIX) && !borrowed.includes(name)),
      );
    },
  };
}
