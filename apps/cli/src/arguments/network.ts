import type { Kindred } from "@kindred/core";
import type { Cli } from "../context.ts";

const NETWORK_VARIABLE = /^KIND_EXPERIMENTAL_\w+_NETWORK$/;

/** kind has a variable for each engine, so the engine is looked for early only if one of them is set. */
export async function networkOverride(kindred: Kindred, cli: Cli): Promise<{ name: string } | undefined> {
  const { env } = cli.host;
  if (!Object.keys(env).some((key) => NETWORK_VARIABLE.test(key))) return undefined;
  // With no engine, the create itself says so, after it has checked the config.
  const provider = await kindred.provider(cli.call).catch(() => undefined);
  if (!provider) return undefined;
  const variable = `KIND_EXPERIMENTAL_${provider.name.toUpperCase().replace(/\W/g, "_")}_NETWORK`;
  const name = env[variable];
  if (!name) return undefined;
  cli.warn(`using the network "${name}" due to ${variable}`);
  return { name };
}
