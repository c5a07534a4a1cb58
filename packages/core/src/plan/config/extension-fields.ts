import { boolean, described, oneOf, record, text } from "./fields.ts";

/** The packages that handle the keys of kindred's own addons. */
export const ADDON_PACKAGES: ReadonlyMap<string, string> = new Map([
  ["cloudProvider", "@kindred/ccm"],
  ["registry", "@kindred/addon-registry"],
  ["credentialProviders", "@kindred/addon-credentials"],
  ["simulatedNodes", "@kindred/addon-kwok"],
]);

/** The keys of the Extensions document that need no addon. */
export const extensionShape = {
  network: described(
    "The container network that the nodes join.",
    record({
      name: described("Defaults to kind.", text),
      subnet: described(
        "Its CIDR, or one of each IP family joined by a comma. By default a free one is picked.",
        text,
      ),
    }),
  ),
  restartPolicy: described(
    "Whether the engine starts the nodes again, as after a reboot.",
    oneOf(["always", "never"], { no: "never", "unless-stopped": "always" }),
  ),
  plain: described("Sets the cluster up as kind does, with no tuned setting and no reordered work.", boolean),
};

export const EXTENSION_KEYS: readonly string[] = [...Object.keys(extensionShape), ...ADDON_PACKAGES.keys()];
