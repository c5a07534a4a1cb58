import type { Config, ConfigOptions, Kindred } from "@kindred/core";
import { type CheckpointNames, checkpointNames, endingOfEmpty } from "./fingerprints.ts";
import type { TestClusterOptions } from "./types.ts";

/** How to make a prepared cluster, and how to know one. */
export interface Recipe {
  readonly kindred: Kindred;
  readonly shape: ConfigOptions;
  /** What `shape` resolves to. */
  readonly config: Config;
  readonly checkpoints: CheckpointNames;
  /** How the empty checkpoint's name would end for another config, with its files and images as they are now. */
  endingOfEmpty(config: Config): Promise<string>;
  readonly options: TestClusterOptions;
}

export async function recipeOf(kindred: Kindred, run: string, options: TestClusterOptions): Promise<Recipe> {
  const { image, workers, controlPlanes, extensions, signal, onEvent } = options;
  const given = { config: options.config, image, workers, controlPlanes, extensions };
  const config = await kindred.resolveConfig(given);
  const shape = { ...given, extensions: { ...extensions, ...withFreeIngressPorts(config) } };
  const provider = await kindred.provider({ signal, onEvent });
  const checkpoints = await checkpointNames({ provider, config, run }, options);
  const ending = (other: Config): Promise<string> => endingOfEmpty({ provider, config: other, run }, options);
  return { kindred, shape, config, checkpoints, options, endingOfEmpty: ending };
}

/** Workers' clusters run side by side, so they cannot all have the ingress's usual ports. */
function withFreeIngressPorts({ extensions: { addons } }: Config): object {
  const { ingress } = addons;
  return ingress ? { ingress: { httpPort: 0, httpsPort: 0, ...ingress } } : {};
}
