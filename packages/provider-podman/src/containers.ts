import { copyingThroughVolumes, hasCode, type Containers } from "@kindred/provider-kit";
import { MACHINE_ENV } from "./engine.ts";
import { labellingVolumes, type VolumeKinds } from "./labelled-volumes.ts";
import { withoutRedundantTag } from "./references.ts";
import { volumeExport } from "./volume-export.ts";

/** What podman's containers need on either transport. */
export function podmanContainers(plain: Containers, volumes: VolumeKinds): Containers {
  const containers = labellingVolumes(plain, volumes);
  return copyingThroughVolumes(
    {
      ...containers,
      async stop(container, options) {
        try {
          await containers.stop(container, options);
        } catch (error) {
          // podman refuses to stop a paused container.
          if (!hasCode(error, "NOT_RUNNING")) throw error;
          await containers.unpause?.(container, options);
          await containers.stop(container, options);
        }
      },
      create(spec, options) {
        const env = spec.machine ? { ...MACHINE_ENV, ...spec.env } : spec.env;
        return containers.create({ ...spec, env, image: withoutRedundantTag(spec.image) }, options);
      },
    },
    volumeExport(plain),
  );
}
