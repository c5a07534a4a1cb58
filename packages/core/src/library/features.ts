import { balancerHooks } from "../features/balancers/hooks.ts";
import { checkpointHooks } from "../features/checkpoints/hooks.ts";
import { deviceHooks } from "../features/devices/hooks.ts";
import { hostNameHooks } from "../features/host-name/hooks.ts";
import { imageCacheHooks } from "../features/image-cache/hooks.ts";
import { manifestHooks } from "../features/manifests/hooks.ts";
import { partitionHooks } from "../features/partitions/hooks.ts";
import { portHooks } from "../features/ports/hooks.ts";
import { trustHooks } from "../features/trust/hooks.ts";
import { updateHooks } from "../features/update/hooks.ts";
import { addonHooks } from "../kernel/context/addons.ts";
import type { Hooks } from "../kernel/context/context.ts";

/** Each hook is called on the features in this order. */
export const FEATURES: readonly Hooks[] = [
  partitionHooks,
  hostNameHooks,
  trustHooks,
  deviceHooks,
  imageCacheHooks,
  manifestHooks,
  portHooks,
  checkpointHooks,
  balancerHooks,
  updateHooks,
  addonHooks,
];
