import { boolean, described, listOf, mapOf, oneOf, record, scalar, text } from "./fields.ts";
import { CPUS_EXPECTED, MEMORY_EXPECTED, parseCpus, parseMemory } from "./quantities.ts";

/** The packages that handle the keys of kindred's own addons. */
export const ADDON_PACKAGES: ReadonlyMap<string, string> = new Map([
  ["cloudProvider", "@kindred/ccm"],
  ["ingress", "@kindred/addon-ingress"],
  ["registry", "@kindred/addon-registry"],
  ["credentialProviders", "@kindred/addon-credentials"],
  ["simulatedNodes", "@kindred/addon-kwok"],
]);

const QUANTITY = { type: ["string", "number"] };
const limits = record(
  {
    cpus: described("In cores, such as 2 or 500m.", scalar(QUANTITY, CPUS_EXPECTED, parseCpus)),
    memory: described("Such as 2Gi.", scalar(QUANTITY, MEMORY_EXPECTED, parseMemory)),
  },
  (key) =>
    /^(limits|requests)$/.test(key) ? 'put "cpus" and "memory" directly under the role or node' : undefined,
);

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
  resources: described("CPU and memory limits, by role or by a node's name.", mapOf(limits, undefined)),
  manifests: described("Files, folders and URLs to apply before the create returns.", listOf(text)),
  images: described(
    "Images and image archives to put on every node before the create returns.",
    listOf(text),
  ),
  caCertificates: described("Files of certificates that nodes and registry caches trust.", listOf(text)),
};

export const EXTENSION_KEYS: readonly string[] = [...Object.keys(extensionShape), ...ADDON_PACKAGES.keys()];
