import { parseAddress } from "../../base/ip.ts";
import { getPath, type JsonRecord } from "../../base/records.ts";
import { applyJsonPatch } from "../patches/json-patch.ts";
import { CopyBudget } from "../yaml/limits.ts";
import { generateDocuments, type KubeadmInput } from "./generate.ts";
import { mergeIntoDocument, normalizeArguments } from "./merge.ts";
import { tuningPatches } from "./tuning.ts";
import { matches, parseUserPatches } from "./user-patches.ts";
import { patchWarnings } from "./warnings.ts";

export { serializeDocuments } from "./serialize.ts";
export type { KubeadmInput };

export interface KubeadmPlan {
  readonly documents: Record<string, unknown>[];
  /** Worded alike for every node. */
  readonly warnings: string[];
}

/** The contents of one node's kubeadm config. Throws `INVALID_CONFIG` if a JSON patch does not apply. */
export function planKubeadm(input: KubeadmInput): KubeadmPlan {
  const tuning = input.plain ? [] : tuningPatches(input);
  const documents = generateDocuments(input).map((generated) => {
    const tuned = mergeIntoDocument(
      generated,
      tuning.filter(({ kind }) => kind === generated.kind),
    );
    const document = withLoopbackName(applyUserPatches(tuned, input), input);
    normalizeArguments(document);
    return document;
  });
  return { documents, warnings: patchWarnings(input, documents) };
}

function applyUserPatches(generated: JsonRecord, { cluster, node, version }: KubeadmInput): JsonRecord {
  // Old patches repeat this stanza, by which they once had to name their target.
  let document: JsonRecord = { ...generated, metadata: { name: "config" } };
  const budget = new CopyBudget();
  for (const owner of [cluster, node]) {
    const { merge, json } = parseUserPatches(owner);
    const bodies = merge.filter((patch) => matches(patch, generated)).map(({ body }) => body);
    document = mergeIntoDocument(document, bodies);
    for (const { label, kind, operations } of json.filter((patch) => matches(patch, generated))) {
      document = applyJsonPatch(document, operations, {
        label: `${label} of ${owner === node ? node.name : "the cluster"}, for the ${kind} of Kubernetes ${version.text},`,
        remedy: `Run "kindred config render" without the patch to see the document that its paths must fit.`,
        budget,
      });
    }
  }
  if (getPath(document, ["metadata", "name"]) === "config") delete document.metadata;
  return { ...document, apiVersion: document.apiVersion ?? generated.apiVersion };
}

/** An API server that listens on every address is dialled by the loopback one. */
function withLoopbackName(document: JsonRecord, { cluster }: KubeadmInput): JsonRecord {
  const address = parseAddress(cluster.networking.apiServerAddress);
  if (document.kind !== "ClusterConfiguration" || address?.first !== 0n) return document;
  const loopback = address.family === 4 ? "127.0.0.1" : "::1";
  return mergeIntoDocument(document, [{ apiServer: { certSANs: [loopback] } }]);
}
