import { quote } from "../../base/wording.ts";
import type { ClusterConfig, Extensions } from "../../contract/config.ts";
import { formatGpus, parseDevice } from "./device-syntax.ts";
import { resolveNodeKey } from "./node-keys.ts";
import type { Place } from "./problems.ts";
import { extensionShape } from "./schema.ts";

/** Reads `devices` and `gpus` of the Extensions document. */
export function resolveDevices(
  document: Place,
  cluster: ClusterConfig,
  { apiOnly }: Pick<Extensions, "apiOnly">,
): Pick<Extensions, "devices" | "gpus"> {
  const place = document.at("devices");
  const devices: Record<string, string[]> = {};
  for (const [key, texts] of Object.entries(extensionShape.devices.read(place) ?? {})) {
    const { name } = resolveNodeKey(place, key, cluster) ?? {};
    if (name === undefined) continue;
    devices[name] = [...new Set([...(devices[name] ?? []), ...texts])];
    const targets = devices[name]
      .map(parseDevice)
      .flatMap((device) => (device?.type === "host" ? [device.target] : []));
    const shared = targets.find((target, index) => targets.indexOf(target) < index);
    if (shared !== undefined) place.at(key).error(`two devices would be at ${quote(shared)} in the node`);
  }
  const gpus = extensionShape.gpus.read(document.at("gpus")) ?? [];
  const resolved = {
    ...(Object.values(devices).flat().length > 0 && { devices }),
    ...(gpus.length > 0 && { gpus: formatGpus(gpus) }),
  };
  if (apiOnly)
    for (const key of Object.keys(resolved))
      document
        .key(key)
        .error(`"${key}" needs a Node, and with "apiOnly" there is none; leave out one of the two`);
  return resolved;
}
