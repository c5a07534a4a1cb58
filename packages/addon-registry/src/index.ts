import type { Addon } from "@kindred/core";
import { addon } from "./addon.ts";

export { deleteRegistry, type DeleteRegistryOptions } from "./delete.ts";

/** The addon behind the `registry` key of the Extensions document. */
export default function registry(): Addon {
  return addon;
}
