export { discoverAddons } from "./addons.ts";
export {
  chooseProvider,
  listProviders,
  type ChooseProviderOptions,
  type ListProvidersOptions,
  type ProviderStatus,
} from "./providers.ts";
