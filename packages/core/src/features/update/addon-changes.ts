// Which addons an update turns on, turns off or gives other settings. Pure.
import { isDeepStrictEqual } from "node:util";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterRecord } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { activeAddons } from "../../plan/addons.ts";

/** An addon as a record has it. */
export interface Installed {
  readonly record: ClusterRecord;
  readonly settings: unknown;
}

export interface AddonChange {
  readonly addon: Addon;
  /** As it was before the update, or as a killed update may have left it. Absent if it is turned on. */
  readonly present: Installed | undefined;
  /** As a failed update must leave it. Absent if it was off. */
  readonly original: Installed | undefined;
  readonly isOn: boolean;
}

/** `attempted` is what killed updates were bringing the cluster to, and may have got any part of. */
export function addonChanges(
  addons: readonly Addon[],
  {
    from,
    attempted,
    to,
  }: { readonly from: ClusterRecord; readonly attempted: readonly ClusterRecord[]; readonly to: Config },
): AddonChange[] {
  return addons.flatMap((addon): AddonChange[] => {
    const [wanted] = activeAddons([addon], to);
    const states = [from, ...attempted.toReversed()].map((record) => installedIn(record, addon));
    const [original] = states;
    const isAsWanted = (state: Installed | undefined): boolean =>
      state && wanted
        ? isDeepStrictEqual(asStored(state.settings), asStored(wanted.settings))
        : !state && !wanted;
    const others = states.filter((state) => !isAsWanted(state));
    if (others.length === 0) return [];
    const present = others.includes(undefined) ? undefined : others.at(-1);
    return [{ addon, present, original, isOn: wanted !== undefined }];
  });
}

export function installedIn(record: ClusterRecord, addon: Addon): Installed | undefined {
  const [active] = activeAddons([addon], record.config);
  return active && { record, settings: active.settings };
}

/** A record is JSON, which has no `undefined`. */
export function asStored<Value>(value: Value): Value {
  return (JSON.parse(JSON.stringify({ value })) as { value: Value }).value;
}
