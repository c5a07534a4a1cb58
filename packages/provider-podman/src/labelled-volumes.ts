import { randomBytes } from "node:crypto";
import { ignoring, settled, type Containers, type Mount, type Volumes } from "@kindred/provider-kit";

const PREFIX = "kindred-unnamed-";

/**
 * podman cannot label an unnamed volume, and a prune leaves it behind for good. So one with labels is made as a
 * named volume, and removed with its container.
 */
export function labellingVolumes(containers: Containers, volumes: Volumes): Containers {
  async function removeAll(names: readonly string[]): Promise<void> {
    // One that is in use belongs to a container that is being removed by another call, or was made after all.
    for (const name of names) await volumes.remove(name, {}).catch(ignoring("VOLUME_IN_USE"));
  }

  return {
    ...containers,

    async create(spec, options) {
      const made: string[] = [];
      const mounts: Mount[] = [];
      try {
        for (const mount of spec.mounts ?? []) {
          if (mount.type !== "volume" || mount.name !== undefined || !mount.labels) {
            mounts.push(mount);
            continue;
          }
          const name = PREFIX + randomBytes(12).toString("hex");
          made.push(name);
          // By this label `kind delete cluster` finds a node's volumes.
          await settled(options, (patient) =>
            volumes.create({ name, labels: { ...mount.labels, [spec.name]: "true" } }, patient),
          );
          mounts.push({ type: "volume", name, target: mount.target });
        }
        return await containers.create({ ...spec, mounts }, options);
      } catch (error) {
        await removeAll(made);
        throw error;
      }
    },

    async remove(container, options) {
      const [found] = await containers.inspect([container], options);
      await containers.remove(container, options);
      await removeAll(
        (found?.volumes ?? []).map(({ name }) => name).filter((name) => name.startsWith(PREFIX)),
      );
    },
  };
}
