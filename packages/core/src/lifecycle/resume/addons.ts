import type { Addon } from "../../contract/addon.ts";
import { activeAddons, addonContext, type HookScope } from "../../parts/addon-hooks.ts";
import type { Config } from "../../contract/config.ts";
import { KindredError, messageOf } from "../../base/errors.ts";

const REMEDY = "Install the package that provides it; in the library, pass it in `addons`.";

/** For work that would come out wrong without one of the cluster's addons. */
export function requireAddons(addons: readonly Addon[], config: Config): void {
  const [key] = missingAddons(addons, config);
  if (key === undefined) return;
  const message = `cluster "${config.cluster.name}" uses the addon "${key}", which is not installed`;
  throw new KindredError("ADDON_MISSING", message, { remedy: REMEDY });
}

export async function startAddons(addons: readonly Addon[], scope: HookScope): Promise<void> {
  warnOfMissing(addons, scope);
  for (const active of activeAddons(addons, scope.record.config)) {
    await active.addon.start?.(addonContext(active, scope));
  }
}

/** An addon that fails to stop does not keep the nodes running. */
export async function stopAddons(addons: readonly Addon[], scope: HookScope): Promise<void> {
  warnOfMissing(addons, scope);
  for (const active of activeAddons(addons, scope.record.config)) {
    await active.addon.stop?.(addonContext(active, scope)).catch((error: unknown) => {
      scope.signal?.throwIfAborted();
      scope.emit({ type: "warning", message: `Could not stop ${active.addon.key}: ${messageOf(error)}` });
    });
  }
}

function warnOfMissing(addons: readonly Addon[], { record, emit }: HookScope): void {
  for (const key of missingAddons(addons, record.config)) {
    emit({
      type: "warning",
      message: `The addon "${key}" is not installed, so it was left as it is.`,
      remedy: REMEDY,
    });
  }
}

function missingAddons(addons: readonly Addon[], { extensions }: Config): string[] {
  return Object.keys(extensions.addons).filter((key) => !addons.some((addon) => addon.key === key));
}
