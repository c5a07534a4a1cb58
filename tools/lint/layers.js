// An ESLint rule: inside core, imports point down the layers, type imports too.
import { dirname, relative, resolve, sep } from "node:path";

const CORE = resolve(import.meta.dirname, "../../packages/core/src");

/** Lowest first. Within a layer that lists its entries, each may import only those before it. */
const LAYERS = {
  base: undefined,
  contract: undefined,
  plan: ["yaml", "patches", "subnets", "image-sources", "config", "addons", "kubeadm"],
  parts: [
    "plugins",
    "kubeconfig",
    "addon-hooks",
    "lock",
    "network",
    "node",
    "cluster",
    "kubernetes",
    "host",
    "snapshot-store",
  ],
  lifecycle: [
    "pull-image",
    "images",
    "teardown",
    "speedups",
    "provision",
    "ports",
    "api-balancer",
    "membership",
    "logs",
    "frame",
    "remake",
    "resume",
    "new-cluster",
  ],
  operations: undefined,
  library: undefined,
};
const ORDER = Object.keys(LAYERS);

function placeOf(file) {
  const [layer, entry] = relative(CORE, file).replace(/\.ts$/, "").split(sep);
  // The package's entry points lie above every layer, and an unlisted entry above the listed ones.
  const rankIn = (list = [], name) => (list.includes(name) ? list.indexOf(name) : Infinity);
  return { layer, entry, height: rankIn(ORDER, layer), rank: rankIn(LAYERS[layer], entry) };
}

function whyForbidden(importer, imported) {
  const [from, to] = [importer, imported].map(placeOf);
  if (to.height === Infinity)
    return "Import from a layer, not from the package's entry points or from outside the layers.";
  if (to.height > from.height) return `Imports point down: ${from.layer} may not import ${to.layer}.`;
  if (to.layer !== from.layer || to.entry === from.entry) return undefined;
  if (from.layer === "operations") return "No operation imports another. Move what they share to lifecycle.";
  if (to.rank > from.rank)
    return `In ${from.layer}, ${from.entry} comes before ${to.entry}, so may not import it.`;
  return undefined;
}

export const layers = {
  create(context) {
    const check = ({ source }) => {
      if (!source?.value?.startsWith(".") || source.value.endsWith(".json")) return;
      const message = whyForbidden(context.filename, resolve(dirname(context.filename), source.value));
      if (message) context.report({ node: source, message });
    };
    return {
      "ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration":
        check,
    };
  },
};
