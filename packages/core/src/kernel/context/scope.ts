import type { CallOptions } from "../../base/events.ts";
import type { Addon } from "../../contract/addon.ts";
import type { Provider } from "../../contract/provider/index.ts";

/** What every operation of one library instance shares. */
export interface Scope {
  /** The chosen provider, detected on first use if none was given. */
  provider(options?: CallOptions): Promise<Provider>;
  readonly addons: readonly Addon[];
  /** Where `KUBECONFIG`, `HOME`, `XDG_DATA_HOME` and the proxy variables are read from. */
  readonly env: Readonly<Record<string, string | undefined>>;
}
