// The devices of the engine's machine that a config gives to nodes.
import type { Config } from "../contract/config.ts";
import type { Device } from "../contract/provider/index.ts";
import { parseDevice, parseGpus } from "./config/device-syntax.ts";

export const GPU_KIND = "nvidia.com/gpu";

/** The list for a node's name takes the place of its role's. Every node gets the GPUs. */
export function devicesOf(config: Config, node: { readonly name: string; readonly role: string }): Device[] {
  const { devices = {} } = config.extensions;
  return withGpus(config, devices[node.name] ?? devices[node.role] ?? []);
}

/** Those for nodes that may be added later too. */
export function allDevices(config: Config): Device[] {
  return withGpus(config, Object.values(config.extensions.devices ?? {}).flat());
}

function withGpus({ extensions: { gpus } }: Config, texts: readonly string[]): Device[] {
  const ofGpus = (gpus === undefined ? [] : (parseGpus(gpus) ?? [])).map((name) => `${GPU_KIND}=${name}`);
  return [...new Set([...texts, ...ofGpus])].flatMap((text) => parseDevice(text) ?? []);
}
