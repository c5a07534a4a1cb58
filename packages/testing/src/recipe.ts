import type { Config, ConfigOptions, Kindred } from "@kindred/core";
import { type CheckpointNames, checkpointNames } from "./fingerprints.ts";
import type { TestClusterOptions } from "./types.ts";

/** How to make a prepared cluster, and how to know one. */
export interface Recipe {
  readonly kindred: Kindred;
  readonly shape: ConfigOptions;
  readonly checkpoints: CheckpointNames;
  readonly options: TestClusterOptions;
}

export async function recipeOf(kindred: Kindred, run: string, options: TestClusterOptions): Promise<Recipe> {
  const { image, workers, controlPlanes, extensions, signal, onEvent } = options;
  const given = { config: options.config, image, workers, controlPlanes, extensions };
  const config = await kindred.resolveConfig(given);
  const shape = { ...given, extensions: { ...extensions, ...withFreeIngressPorts(config) } };
  const provider = await kindred.provider({ signal, onEvent });
  const checkpoints = await checkpointNames({ provider, config, run }, options);
  return { kindred, shape, checkpoints, options };
}

/** Workers' clusters run side by side, so they cannot all have the ingress's usual ports. */
function withFreeIngressPorts({ extensions: { addons } }: Config): object {
  const { ingress } = addons;
  return ingress ? { ingress: { httpPort: 0, httpsPort: 0, ...ingress } } : {};
}
