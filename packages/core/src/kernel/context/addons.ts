// Addons are written against the public contract. This file calls them with the kernel's context.
import { createHash } from "node:crypto";
import { KindredError, messageOf } from "../../base/errors.ts";
import type { Addon, AddonContext } from "../../contract/addon.ts";
import type { AddonFile, ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { networkName } from "../../contract/names.ts";
import type { EngineInfo } from "../../contract/provider/index.ts";
import { type ActiveAddon, activeAddons } from "../../plan/addons.ts";
import { readRecord } from "../cluster/record.ts";
import type { Condition } from "../kubernetes/readiness.ts";
import { labellingObjects, type OnApplied } from "./addon-objects.ts";
import type { Context, Hooks } from "./context.ts";

const REMEDY = "Install the package that provides it; in the library, pass it in `addons`.";

/** The addons' part in the events that they share with features. */
export const addonHooks: Hooks = {
  async apiStarted(run, _live, { record }) {
    if (Object.keys(record.config.extensions.addons).length === 0) return;
    await run.step("Starting addons", (run) => {
      warnOfMissingAddons(run, record.config);
      return forEachAddon(run, record, (addon, given) => addon.start?.(given));
    });
  },

  async rewinding(run, { controlPlane }) {
    if (!run.scope.addons.some((addon) => addon.rewinding !== undefined)) return;
    const record = await readRecord(controlPlane, run);
    if (record) await forEachAddon(run, record, (addon, given) => addon.rewinding?.(given));
  },

  clusterStopping(context, record) {
    warnOfMissingAddons(context, record.config);
    return forEachAddon(context, record, (addon, given) => addon.stop?.(given), { couldNot: "stop" });
  },
};

interface AddonCallOptions {
  /** A verb. With it, a failure only draws a warning. */
  readonly couldNot?: string;
  /** Defaults to all that are installed. */
  readonly addons?: readonly Addon[] | undefined;
  /** Given only while something is being created. */
  readonly onUndo?: AddonContext<unknown>["onUndo"];
}

/** What an addon's hook is given. */
export function contextForAddon(
  { scope, cluster, provider, signal, emit }: Context,
  record: ClusterRecord,
  {
    addon,
    settings,
    onUndo = () => undefined,
    onApplied,
  }: ActiveAddon & Pick<AddonCallOptions, "onUndo"> & { readonly onApplied?: OnApplied },
): AddonContext<unknown> {
  return {
    settings,
    cluster: labellingObjects(cluster, addon.key, onApplied),
    provider,
    env: scope.env,
    network: networkName(record.config),
    proxyEnv: Object.fromEntries(Object.entries(record.env).filter(([name]) => /_proxy$/i.test(name))),
    certificates: record.certificates,
    signal,
    emit,
    onUndo,
  };
}

/** Calls a hook of each addon that the cluster's config turns on, in turn. */
export async function forEachAddon(
  context: Context,
  record: ClusterRecord,
  call: (addon: Addon, given: AddonContext<unknown>) => unknown,
  { couldNot, addons = context.scope.addons, onUndo }: AddonCallOptions = {},
): Promise<void> {
  for (const { addon, settings } of activeAddons(addons, record.config)) {
    try {
      await call(addon, contextForAddon(context, record, { addon, settings, onUndo }));
    } catch (error) {
      context.signal.throwIfAborted();
      if (couldNot === undefined) throw error;
      context.emit({ type: "warning", message: `Could not ${couldNot} ${addon.key}: ${messageOf(error)}` });
    }
  }
}

/** Has each of the addons check its input, and resolves with their files for every node. */
export async function prepareAddons(
  { scope: { env }, provider, signal, emit }: Context,
  addons: readonly ActiveAddon[],
  { config, engine }: { readonly config: Config; readonly engine: EngineInfo },
): Promise<(NodeFile & AddonFile)[]> {
  const given = { config: config.cluster, network: networkName(config), provider, engine, env, signal, emit };
  const files: (NodeFile & AddonFile)[] = [];
  for (const { addon, settings } of addons) {
    for (const file of (await addon.prepare?.({ ...given, settings })) ?? [])
      files.push({ ...file, addon: addon.key, sha256: digestOfContent(file.content) });
  }
  return files;
}

export function digestOfContent(content: NodeFile["content"]): string {
  return createHash("sha256").update(content).digest("hex");
}

/** What the cluster's record keeps of a file. */
export function withoutContent({ path, mode, addon, sha256 }: AddonFile): AddonFile {
  return { path, mode, addon, sha256 };
}

/** The addons' part of `--ready`. */
export function addonsReady(
  context: Context,
  record: ClusterRecord,
  addons = context.scope.addons,
): Condition[] {
  return activeAddons(addons, record.config)
    .filter(({ addon }) => addon.ready !== undefined)
    .map(({ addon, settings }) => {
      const wait = async (signal: AbortSignal): Promise<undefined> => {
        await addon.ready?.(contextForAddon(context.until(signal), record, { addon, settings }));
      };
      return Object.assign(wait, { awaits: `the addon "${addon.key}"` });
    });
}

/** Reports where the addons answer. */
export function announceAddons(
  context: Context,
  record: ClusterRecord,
  addons?: readonly Addon[],
): Promise<void> {
  const announce = async (addon: Addon, given: AddonContext<unknown>): Promise<void> => {
    for (const { name, url } of (await addon.endpoints?.(given)) ?? [])
      context.emit({ type: "endpoint", name, url });
  };
  return forEachAddon(context, record, announce, { couldNot: "find the address of", addons });
}

/** Lets the addons, or those given, clear up before the nodes are removed. */
export function tearDownAddons(
  context: Context,
  record: ClusterRecord,
  addons?: readonly Addon[],
): Promise<void> {
  return forEachAddon(context, record, (addon, given) => addon.remove?.(given), {
    couldNot: "remove",
    addons,
  });
}

/** For work that would come out wrong without one of the cluster's addons. */
export function requireAddons(addons: readonly Addon[], config: Config): void {
  const [key] = missingAddons(addons, config);
  if (key === undefined) return;
  const message = `cluster "${config.cluster.name}" uses the addon "${key}", which is not installed`;
  throw new KindredError("ADDON_MISSING", message, { remedy: REMEDY });
}

function warnOfMissingAddons({ scope, emit }: Context, config: Config): void {
  for (const key of missingAddons(scope.addons, config)) {
    const message = `The addon "${key}" is not installed, so it was left as it is.`;
    emit({ type: "warning", message, remedy: REMEDY });
  }
}

function missingAddons(addons: readonly Addon[], { extensions }: Config): string[] {
  return Object.keys(extensions.addons).filter((key) => !addons.some((addon) => addon.key === key));
}
