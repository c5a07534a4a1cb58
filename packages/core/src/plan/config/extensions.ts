import { resolve } from "node:path";
import { quote } from "../../base/wording.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterConfig, Extensions } from "../../contract/config.ts";
import type { Limits } from "../../contract/provider/index.ts";
import { IMAGE_SOURCE_EXPECTED, resolveImageSource } from "../image-sources.ts";
import { parseBoolean, textOf } from "../yaml/tree.ts";
import { readAddonSettings } from "./addon-settings.ts";
import { checkApiOnly } from "./api-only.ts";
import { resolveDevices } from "./devices.ts";
import { reportUnknownKey } from "./fields.ts";
import { resolveNodeSubnet } from "./networking.ts";
import { resolveNodeKey } from "./node-keys.ts";
import type { Place } from "./problems.ts";
import { whyTooSmall } from "./quantities.ts";
import { ADDON_PACKAGES, belongsElsewhere, EXTENSION_KEYS, extensionShape } from "./schema.ts";

/** Checks an Extensions document. The result is void if it reports an error. */
export async function resolveExtensions(
  place: Place,
  cluster: ClusterConfig,
  addons: readonly Addon[],
): Promise<Extensions> {
  const network = place.at("network");
  const { name, subnet: cidrs } = extensionShape.network.read(network) ?? {};
  if (name !== undefined && !/^[a-z\d][\w.-]*$/i.test(name)) {
    network.at("name").error(`${quote(name)} is not valid; expected letters, digits, "_", "." and "-"`);
  }
  const subnet = cidrs && resolveNodeSubnet(cidrs, cluster.networking, network.at("subnet"));
  const restartPolicy = extensionShape.restartPolicy.read(place.at("restartPolicy"));
  const resources = resolveResources(place.at("resources"), cluster);
  const manifests = (extensionShape.manifests.read(place.at("manifests")) ?? []).map((source) =>
    /^https?:\/\//i.test(source) ? source : resolve(source),
  );
  const images = resolveImages(place.at("images"));
  const caCertificates = (extensionShape.caCertificates.read(place.at("caCertificates")) ?? []).map((path) =>
    resolve(path),
  );
  const settings = await readAddons(place, addons);
  const apiOnly = extensionShape.apiOnly.read(place.at("apiOnly"));
  if (apiOnly)
    checkApiOnly(
      place,
      cluster,
      addons.filter(({ key }) => Object.hasOwn(settings, key)),
    );
  return {
    network: { ...(name !== undefined && { name }), ...(subnet !== undefined && { subnet }) },
    ...(restartPolicy && { restartPolicy }),
    ...(extensionShape.plain.read(place.at("plain")) && { plain: true }),
    ...(apiOnly && { apiOnly }),
    ...(extensionShape.imageCache.read(place.at("imageCache")) && { imageCache: true }),
    ...(Object.keys(resources).length > 0 && { resources }),
    ...resolveDevices(place, cluster, { apiOnly }),
    ...(manifests.length > 0 && { manifests }),
    ...(images.length > 0 && { images }),
    ...(caCertificates.length > 0 && { caCertificates }),
    addons: settings,
  };
}

function resolveImages(place: Place): string[] {
  return (extensionShape.images.read(place) ?? []).flatMap((source, index) => {
    const resolved = resolveImageSource(source);
    if (resolved === undefined) place.at(index).error(`${quote(source)} is not ${IMAGE_SOURCE_EXPECTED}`);
    return resolved ?? [];
  });
}

async function readAddons(document: Place, addons: readonly Addon[]): Promise<Record<string, unknown>> {
  const known = [...new Set([...EXTENSION_KEYS, ...addons.map(({ key }) => key)])];
  const settings = new Map<string, unknown>();
  for (const key of document.tree?.type === "map" ? document.tree.entries.keys() : []) {
    if (key === "kind" || key === "apiVersion" || Object.hasOwn(extensionShape, key)) continue;
    const place = document.at(key);
    const addon = addons.find((candidate) => candidate.key === key);
    if (!known.includes(key)) {
      const elsewhere = belongsElsewhere(key);
      reportUnknownKey(document, key, known, elsewhere && `${elsewhere}, in the first document`);
    } else if (!place.given) {
      document.key(key).error(`"${key}" has no value; give it its settings, or "false" to turn it off`);
    } else if (parseBoolean(textOf(place.tree)?.toLowerCase() ?? "") === false) {
      continue;
    } else if (addon) {
      settings.set(key, await readAddonSettings(addon, place));
    } else {
      const name = ADDON_PACKAGES.get(key) ?? "";
      const advice = "install it beside kindred, or, in code, pass its addon to createKindred";
      document.key(key).error(`"${key}" needs the package ${name}; ${advice}`);
    }
  }
  return Object.fromEntries(settings);
}

function resolveResources(place: Place, cluster: ClusterConfig): Record<string, Limits> {
  const resources: Record<string, Limits> = {};
  for (const [key, fields] of Object.entries(extensionShape.resources.read(place) ?? {})) {
    const node = resolveNodeKey(place, key, cluster);
    if (!node) continue;
    const { name, role } = node;
    const { cpus, memory: memoryBytes } = fields ?? {};
    const limits = { ...(cpus !== undefined && { cpus }), ...(memoryBytes !== undefined && { memoryBytes }) };
    const fault = whyTooSmall(limits, role);
    if (fault !== undefined) place.at(key).error(fault);
    resources[name] = { ...resources[name], ...limits };
  }
  return resources;
}
