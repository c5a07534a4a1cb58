import { addonHooks } from "../kernel/context/addons.ts";
import type { Hooks } from "../kernel/context/context.ts";

/** Each hook is called on the features in this order. */
export const FEATURES: readonly Hooks[] = [
  // host-name
  // trust
  // manifests
  // ports
  // checkpoints
  addonHooks,
];
