import { resolve } from "node:path";
import { quote } from "../../base/wording.ts";
import type { Addon } from "../../contract/addon.ts";
import type { ClusterConfig, Extensions } from "../../contract/config.ts";
import { IMAGE_SOURCE_EXPECTED, resolveImageSource } from "../image-sources.ts";
import { parseBoolean } from "../yaml/scalars.ts";
import { textOf } from "../yaml/tree.ts";
import { readAddonSettings } from "./addon-settings.ts";
import { belongsElsewhere } from "./cluster-fields.ts";
import { ADDON_PACKAGES, EXTENSION_KEYS, extensionShape } from "./extension-fields.ts";
import { reportUnknownKey } from "./fields.ts";
import { resolveNodeSubnet } from "./networking.ts";
import type { Place } from "./problems.ts";
import { resolveResources } from "./resources.ts";

/** Checks an Extensions document. The result is void if it reports an error. */
export async function resolveExtensions(
  place: Place,
  cluster: ClusterConfig,
  addons: readonly Addon[],
): Promise<Extensions> {
  const { name, subnet: cidrs } = extensionShape.network.read(place.at("network")) ?? {};
  if (name !== undefined && !/^[a-z\d][\w.-]*$/i.test(name)) {
    place
      .at("network")
      .at("name")
      .error(`${quote(name)} is not valid; expected letters, digits, "_", "." and "-"`);
  }
  const subnet = cidrs && resolveNodeSubnet(cidrs, cluster.networking, place.at("network").at("subnet"));
  const restartPolicy = extensionShape.restartPolicy.read(place.at("restartPolicy"));
  const resources = resolveResources(place.at("resources"), cluster);
  const manifests = (extensionShape.manifests.read(place.at("manifests")) ?? []).map((source) =>
    /^https?:\/\//i.test(source) ? source : resolve(source),
  );
  const images = resolveImages(place.at("images"));
  const caCertificates = (extensionShape.caCertificates.read(place.at("caCertificates")) ?? []).map((path) =>
    resolve(path),
  );
  return {
    network: { ...(name !== undefined && { name }), ...(subnet !== undefined && { subnet }) },
    ...(restartPolicy && { restartPolicy }),
    ...(extensionShape.plain.read(place.at("plain")) && { plain: true }),
    ...(Object.keys(resources).length > 0 && { resources }),
    ...(manifests.length > 0 && { manifests }),
    ...(images.length > 0 && { images }),
    ...(caCertificates.length > 0 && { caCertificates }),
    addons: await readAddons(place, addons),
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
      document
        .key(key)
        .error(
          `"${key}" needs the package ${name}; install it beside kindred, or, in code, pass its addon to createKindred`,
        );
    }
  }
  return Object.fromEntries(settings);
}
