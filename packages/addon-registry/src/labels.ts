import { KindredError, type Labels } from "@kindred/core";

/** On every container and volume of this addon. Its value is the version of their layout. */
export const FORMAT_LABEL = "io.kindred.registry";
export const FORMAT = "1";
/** The host in the image names that it serves. */
export const HOST_LABEL = "io.kindred.registry.host";
/** A random ID of the call that made it, so that a failed create removes nothing but its own. */
export const MAKER_LABEL = "io.kindred.registry.maker";
/** `password` or `none`. */
export const AUTH_LABEL = "io.kindred.registry.auth";
/** On the one container of a registry that holds its port. */
export const PUBLISHES_LABEL = "io.kindred.registry.publishes";
/** On a cache that trusts further certificates: their digest. */
export const TRUST_LABEL = "io.kindred.registry.trust";

/** Refuses a container or volume that has one of our names, but not our layout. */
export function checkFormat(kind: "container" | "volume", name: string, labels: Labels | undefined): void {
  const format = labels?.[FORMAT_LABEL];
  if (format === undefined) {
    throw new KindredError("REGISTRY_CONFLICT", `The ${kind} "${name}" exists, and kindred did not make it`, {
      remedy: `Remove that ${kind}, or choose another port with --registry=PORT.`,
    });
  }
  if (format !== FORMAT) {
    throw new KindredError("REGISTRY_CONFLICT", `The ${kind} "${name}" was made by a newer kindred`, {
      remedy: "Upgrade kindred, or choose another port with --registry=PORT.",
    });
  }
}
