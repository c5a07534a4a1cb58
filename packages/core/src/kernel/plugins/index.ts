export { discoverAddons } from "./addons.ts";
export type { BuiltInAddon } from "./installation.ts";
export { deletePlugin, installPlugin, listPlugins, type PluginOptions } from "./manage.ts";
export type { PluginStatus } from "./status.ts";
export {
  chooseProvider,
  listProviders,
  type ChooseProviderOptions,
  type ListProvidersOptions,
  type ProviderStatus,
} from "./providers.ts";
