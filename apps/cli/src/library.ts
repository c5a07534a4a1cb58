import { createKindred, hasCode, type Kindred, type Provider } from "@kindred/core";
import type { Cli, LibraryNeeds } from "./context.ts";

export { listProviders } from "@kindred/core";

const KIND_VARIABLE = "KIND_EXPERIMENTAL_PROVIDER";
const KNOWN_TO_KIND = ["docker", "podman", "nerdctl", "finch", "nerdctl.lima"];

export async function openLibrary(cli: Cli, needs: LibraryNeeds): Promise<Kindred> {
  const [provider, addons] = await Promise.all([
    needs.engine === false ? undefined : providerChoice(cli),
    needs.addons === false ? [] : cli.addons(),
  ]);
  return createKindred({ provider, addons, env: cli.host.env });
}

async function providerChoice(cli: Cli): Promise<Provider | string | undefined> {
  const { env, provider } = cli.host;
  const chosen = provider ?? [cli.globals().provider, env.KINDRED_PROVIDER].find(Boolean);
  const name = env[KIND_VARIABLE];
  if (chosen !== undefined || !name) return chosen;

  try {
    const choice = KNOWN_TO_KIND.includes(name)
      ? name
      : await createKindred({ provider: name, env }).provider(cli.call);
    cli.info(`using ${name} due to ${KIND_VARIABLE}`);
    return choice;
  } catch (error) {
    if (!hasCode(error, "PROVIDER_NOT_FOUND")) throw error;
    // As in kind, a value that names no provider at all is no choice.
    cli.warn(`ignoring unknown value "${name}" for ${KIND_VARIABLE}`);
    return undefined;
  }
}
