import {
  cliImages,
  cliVolumes,
  program,
  withCachedImages,
  type ProviderFactory,
} from "@kindred/provider-kit";
import { nerdctlContainers } from "./containers.ts";
import { nerdctlEngine } from "./engine.ts";
import { errorTexts } from "./error-texts.ts";
import { nerdctlNetworks } from "./networks.ts";

const ENGINE_SETTINGS = ["CONTAINERD_ADDRESS", "CONTAINERD_NAMESPACE", "LIMA_INSTANCE"];

/** Runs containers on containerd, through `nerdctl`, or through `finch` or `nerdctl.lima` if given that name. */
const nerdctl: ProviderFactory = ({ name = "nerdctl", env = process.env } = {}) => {
  const cli = program(name, env, errorTexts);
  const engine = nerdctlEngine(cli, env);
  const variables = Object.fromEntries(ENGINE_SETTINGS.map((setting) => [setting, env[setting] ?? ""]));
  return withCachedImages({
    name,
    locate: () => Promise.resolve({ variables }),
    ping: engine.ping,
    info: engine.info,
    containers: nerdctlContainers(cli, engine, env),
    networks: nerdctlNetworks(cli),
    volumes: cliVolumes(cli),
    images: {
      ...cliImages(cli),
      // Other engines save every platform that they hold.
      save: (references, { platform, signal }) =>
        cliImages(cli, platform ? [`--platform=${platform}`] : []).save(references, { signal }),
    },
  });
};

export default nerdctl;
