import credentials from "@kindred/addon-credentials";
import ingress from "@kindred/addon-ingress";
import kwok from "@kindred/addon-kwok";
import registry from "@kindred/addon-registry";
import cloudProvider from "@kindred/ccm/src/addon/index.js";
import type { Addon } from "@kindred/core";

/** The addons that the command line has, and then the caller's. One of the caller's replaces ours of its key. */
export function withOurAddons(theirs: readonly Addon[] = []): Addon[] {
  const ours: Addon[] = [ingress(), registry(), credentials(), kwok(), cloudProvider()];
  return [...ours.filter(({ key }) => !theirs.some((addon) => addon.key === key)), ...theirs];
}
