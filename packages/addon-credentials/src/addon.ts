import type { Addon, AddonContext } from "@kindred/core";
import { doctorCommand } from "./command-line.ts";
import {
  BIN_DIR_FLAG,
  BIN_DIRECTORY,
  CONFIG_FLAG,
  CONFIG_PATH,
  kubeletConfig,
  refuseOwnFlags,
} from "./kubelet-config.ts";
import { checkNode, manifestFile } from "./node-checks.ts";
import { readPlugin, type PluginFile } from "./plugin-file.ts";
import { schema, type Settings } from "./settings.ts";
import { audienceRbac, refuseClosedGate, TOKEN_GATE } from "./tokens.ts";

export const addon: Addon<Settings> = {
  key: "credentialProviders",
  schema,
  commands: [doctorCommand],

  configure(settings) {
    // The kubelet will not start with a config that lists no provider.
    if (settings.length === 0) return {};
    return { kubeletArgs: { [CONFIG_FLAG]: CONFIG_PATH, [BIN_DIR_FLAG]: BIN_DIRECTORY } };
  },

  isPrepareRepeatable: true,
  async prepare({ settings, config, engine }) {
    if (settings.length === 0) return [];
    refuseOwnFlags(config);
    refuseClosedGate(settings, config);
    const plugins: PluginFile[] = [];
    for (const plugin of settings) plugins.push(await readPlugin(plugin, engine.architecture));
    return [
      ...plugins.map(({ name, content }) => ({ path: `${BIN_DIRECTORY}/${name}`, content, mode: 0o755 })),
      kubeletConfig(settings),
      manifestFile(plugins, config.featureGates[TOKEN_GATE] === true),
    ];
  },

  checkNode,

  objects: ({ settings }) => Promise.resolve(audienceRbac(settings)),

  steps: [
    {
      id: "credential-providers",
      title: "Authorizing credential providers",
      needs: ["api"],
      run: grantAudiences,
    },
  ],
};

async function grantAudiences({ settings, cluster, signal }: AddonContext<Settings>): Promise<void> {
  const objects = audienceRbac(settings);
  if (objects.length > 0) await (await cluster.api({ signal })).apply(objects, { signal });
}
