import { copyingThroughVolumes, type Containers } from "@kindred/provider-kit";
import { MACHINE_ENV } from "./engine.ts";
import { withoutRedundantTag } from "./references.ts";
import { volumeExport } from "./volume-export.ts";

/** What podman's containers need on either transport. */
export function podmanContainers(containers: Containers): Containers {
  return copyingThroughVolumes(
    {
      ...containers,
      create(spec, options) {
        const env = spec.machine ? { ...MACHINE_ENV, ...spec.env } : spec.env;
        return containers.create({ ...spec, env, image: withoutRedundantTag(spec.image) }, options);
      },
    },
    volumeExport(containers),
  );
}
