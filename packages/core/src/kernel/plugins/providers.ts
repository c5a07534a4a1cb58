import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import type { CallOptions } from "../../base/events.ts";
import type { EngineVersion, Provider } from "../../contract/provider/index.ts";
import { type Installation, type PluginOptions, thisInstallation } from "./installation.ts";
import { brokenWarning, faultOf, findPlugins, loadPlugin, type Plugin } from "./plugin.ts";

/** An engine that hangs must not hide the next one, but a busy one needs time. */
const PING_LIMIT_SECONDS = 30;
const INSTALL_ONE =
  "Install @kindred/provider-docker, @kindred/provider-podman or @kindred/provider-nerdctl " +
  "in the project or global prefix where kindred is installed.";

export interface ChooseProviderOptions extends PluginOptions, CallOptions {
  /** A provider's name or alias. */
  readonly name?: string | undefined;
}

export interface ProviderStatus {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly package: string;
  /** The package's version. */
  readonly version: string;
  readonly usable: boolean;
  /** Set when it is usable. */
  readonly engine?: EngineVersion;
  /** Set when it is not. */
  readonly reason?: string;
}

/**
 * The named provider, or else the first installed one whose engine answers. Rejects with
 * `PROVIDER_NOT_FOUND`, `PLUGIN_BROKEN` or `ENGINE_UNAVAILABLE`.
 */
export function chooseProvider(options: ChooseProviderOptions = {}): Promise<Provider> {
  return chooseProviderIn(thisInstallation(options), options);
}

/** Every installed provider, in the order in which they are tried. */
export function listProviders(options: PluginOptions = {}): Promise<ProviderStatus[]> {
  return listProvidersIn(thisInstallation(options), options);
}

export async function chooseProviderIn(
  installation: Installation,
  options: ChooseProviderOptions,
): Promise<Provider> {
  const plugins = findPlugins("provider", installation);
  if (options.name !== undefined) {
    return (await connect(named(plugins, options.name), options.name, options)).provider;
  }
  if (plugins.length === 0) {
    throw new KindredError("PROVIDER_NOT_FOUND", "no provider plugin is installed", { remedy: INSTALL_ONE });
  }

  const failures = new Map<Plugin, unknown>();
  for (const plugin of plugins) {
    try {
      const { provider } = await connect(plugin, plugin.id, options);
      warnOfBroken(plugins, failures, options);
      noteSilent(provider, failures, options);
      return provider;
    } catch (error) {
      options.signal?.throwIfAborted();
      failures.set(plugin, error);
    }
  }
  const tried = [...failures].map(([{ id }, error]) => `\n  ${id}: ${oneLine(error)}`).join("");
  throw new KindredError("ENGINE_UNAVAILABLE", `no container engine is usable${tried}`, {
    remedy: "Install or start one of these engines, and check that your user may use it.",
  });
}

export function listProvidersIn(
  installation: Installation,
  options: PluginOptions,
): Promise<ProviderStatus[]> {
  const statuses = findPlugins("provider", installation).map(async (plugin): Promise<ProviderStatus> => {
    const { id: name, aliases } = plugin;
    const identity = { name, aliases, package: plugin.package.name, version: plugin.package.version };
    try {
      const { version, via } = (await connect(plugin, name, options)).engine;
      return { ...identity, usable: true, engine: { version, via } };
    } catch (error) {
      options.signal?.throwIfAborted();
      return { ...identity, usable: false, reason: oneLine(error) };
    }
  });
  return Promise.all(statuses);
}

function named(plugins: readonly Plugin[], name: string): Plugin {
  const matches = plugins.filter(({ id, aliases }) => id === name || aliases.includes(name));
  const plugin = matches.find(({ fault }) => fault === undefined) ?? matches[0];
  if (plugin) return plugin;
  const installed = plugins.flatMap(({ id, aliases }) => [id, ...aliases]).join(", ");
  throw new KindredError("PROVIDER_NOT_FOUND", `no provider named "${name}" is installed`, {
    remedy: installed
      ? `Choose one of ${installed}, or add its plugin with "kindred install plugin".`
      : INSTALL_ONE,
  });
}

async function connect(
  plugin: Plugin,
  name: string,
  { env, signal }: PluginOptions,
): Promise<{ provider: Provider; engine: EngineVersion }> {
  signal?.throwIfAborted();
  const provider = await loadPlugin<Provider>(plugin, { name, env });
  const limit = new AbortController();
  const timer = setTimeout(() => {
    const message = `${name} did not answer within ${PING_LIMIT_SECONDS}s`;
    const error = new KindredError("ENGINE_UNAVAILABLE", message, { remedy: "Restart the engine." });
    limit.abort(Object.assign(error, { installed: true }));
  }, PING_LIMIT_SECONDS * 1000);
  try {
    const engine = await provider.ping({
      signal: AbortSignal.any([limit.signal, ...(signal ? [signal] : [])]),
    });
    return { provider, engine };
  } finally {
    clearTimeout(timer);
  }
}

/** Only for when a provider was found: otherwise the error already tells of each. */
function warnOfBroken(
  plugins: readonly Plugin[],
  failures: ReadonlyMap<Plugin, unknown>,
  { onEvent }: CallOptions,
): void {
  for (const plugin of plugins) {
    const failure = failures.get(plugin);
    const fault = hasCode(failure, "PLUGIN_BROKEN") ? faultOf(failure) : plugin.fault;
    if (fault !== undefined) onEvent?.(brokenWarning(plugin, fault));
  }
}

const silentEngines = new WeakMap<Provider, string[]>();

/** The engines that are installed and were preferred to this one, but did not answer. */
export function silentEnginesBefore(provider: Provider): readonly string[] {
  return silentEngines.get(provider) ?? [];
}

function noteSilent(
  chosen: Provider,
  failures: ReadonlyMap<Plugin, unknown>,
  { onEvent }: CallOptions,
): void {
  const silent = [...failures].filter(([, error]) => (error as { installed?: boolean }).installed);
  silentEngines.set(
    chosen,
    silent.map(([{ id }]) => id),
  );
  for (const [{ id }, error] of silent) {
    onEvent?.({
      type: "warning",
      message: `Could not ask ${id}, so its clusters are not seen and ${chosen.name} is used: ${oneLine(error)}`,
      remedy: `Start ${id}. If you do not use it, set KINDRED_PROVIDER=${chosen.name}.`,
    });
  }
}

function oneLine(error: unknown): string {
  return messageOf(error)
    .trim()
    .replace(/\s*\n\s*/g, " ");
}
