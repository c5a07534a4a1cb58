import { hasCode, KindredError, type PrepareContext } from "@kindred/core";
import { chooseProvider, messageOf } from "@kindred/core/internal";

/** The manager is a process of its own, which can load a provider only by its name. */
export async function checkProvider({
  provider: { name },
  env,
  signal,
}: PrepareContext<unknown>): Promise<void> {
  try {
    await chooseProvider({ name, env, signal });
  } catch (cause) {
    if (!hasCode(cause, "PROVIDER_NOT_FOUND", "PLUGIN_BROKEN", "ENGINE_UNAVAILABLE")) throw cause;
    throw new KindredError(
      "CLOUD_PROVIDER_FAILED",
      `kindred-ccm cannot use the provider "${name}": ${messageOf(cause)}`,
      {
        remedy:
          "Install that provider's plugin beside @kindred/ccm, and give the library the `env` that it needs.",
        cause,
      },
    );
  }
}
