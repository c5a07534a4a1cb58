// An ESLint rule for core, type imports too: layers point down, and features know only the kernel.
import { dirname, relative, resolve, sep } from "node:path";

const CORE = resolve(import.meta.dirname, "../../packages/core/src");

/** Lowest first. Within a layer that lists its entries, each may import only those before it. */
const LAYERS = {
  base: undefined,
  contract: undefined,
  plan: ["yaml", "patches", "subnets", "image-sources", "config", "addons", "kubeadm"],
  kernel: [
    "plugins",
    "kubeconfig",
    "network",
    "router",
    "node",
    "cluster",
    "kubernetes",
    "manifests",
    "context",
    "host",
    "images",
    "speedups",
    "boot",
    "provision",
    "membership",
    "logs",
    "remake",
    "power",
    "reconfigure",
    "run",
    "commands",
  ],
  features: undefined,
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
  if (to.layer === from.layer && to.entry === from.entry) return undefined;
  if (to.layer === "features" && from.layer !== "library") {
    if (from.layer === "kernel") return "The kernel imports no feature. Call a hook.";
    if (from.layer === "features")
      return "No feature imports another. Call a hook, or move it to the kernel.";
    return "Only library/ names the features.";
  }
  if (to.height > from.height) return `Imports point down: ${from.layer} may not import ${to.layer}.`;
  if (to.layer === from.layer && to.rank > from.rank)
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
