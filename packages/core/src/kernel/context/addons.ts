import type { Cancel } from "../../base/cancel.ts";
import { KindredError, messageOf } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import type { Addon, AddonContext } from "../../contract/addon.ts";
import type { ClusterAccess, ClusterRecord } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { networkName } from "../../contract/names.ts";
import type { Provider } from "../../contract/provider/index.ts";
import type { Scope } from "./context.ts";
import { type ActiveAddon, activeAddons } from "../../plan/addons.ts";

const REMEDY = "Install the package that provides it; in the library, pass it in `addons`.";

export interface HookScope extends Cancel {
  readonly scope: Scope;
  readonly cluster: ClusterAccess;
  readonly provider: Provider;
  readonly record: ClusterRecord;
  readonly emit: Emit;
  /** Given only while something is being created. */
  readonly onUndo?: (undo: () => Promise<unknown>) => void;
}

export function addonContext({ settings }: ActiveAddon, hookScope: HookScope): AddonContext<unknown> {
  const { scope, cluster, provider, record, emit } = hookScope;
  const { signal = new AbortController().signal, onUndo = () => undefined } = hookScope;
  const proxyEnv = Object.fromEntries(Object.entries(record.env).filter(([name]) => /_proxy$/i.test(name)));
  const network = networkName(record.config);
  const { certificates } = record;
  return {
    settings,
    cluster,
    provider,
    env: scope.env,
    network,
    proxyEnv,
    certificates,
    signal,
    emit,
    onUndo,
  };
}

/** Runs a hook of each active addon in turn. With `couldNot`, a verb, a failure only draws a warning. */
export async function runHooks(
  hookScope: HookScope,
  hook: (addon: Addon, context: AddonContext<unknown>) => unknown,
  { couldNot }: { readonly couldNot?: string } = {},
): Promise<void> {
  for (const active of activeAddons(hookScope.scope.addons, hookScope.record.config)) {
    try {
      await hook(active.addon, addonContext(active, hookScope));
    } catch (error) {
      hookScope.signal?.throwIfAborted();
      if (couldNot === undefined) throw error;
      hookScope.emit({
        type: "warning",
        message: `Could not ${couldNot} ${active.addon.key}: ${messageOf(error)}`,
      });
    }
  }
}

/** Reports where the addons answer. */
export function announceEndpoints(hookScope: HookScope): Promise<void> {
  const announce = async (addon: Addon, context: AddonContext<unknown>): Promise<void> => {
    for (const { name, url } of (await addon.endpoints?.(context)) ?? [])
      hookScope.emit({ type: "endpoint", name, url });
  };
  return runHooks(hookScope, announce, { couldNot: "find the address of" });
}

/** For work that would come out wrong without one of the cluster's addons. */
export function requireAddons(addons: readonly Addon[], config: Config): void {
  const [key] = missingAddons(addons, config);
  if (key === undefined) return;
  const message = `cluster "${config.cluster.name}" uses the addon "${key}", which is not installed`;
  throw new KindredError("ADDON_MISSING", message, { remedy: REMEDY });
}

export function warnOfMissingAddons({ scope: { addons }, record, emit }: HookScope): void {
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
