import { Document, Scalar, visit } from "yaml";
import { DNS_NAME, parseAddress } from "../../base/ip.ts";
import { getPath, isRecord, type JsonRecord } from "../../base/records.ts";
import { nameNodes } from "../../contract/names.ts";
import { applyJsonPatch } from "../patches/json-patch.ts";
import { CopyBudget } from "../yaml/limits.ts";
import { parseBoolean } from "../yaml/tree.ts";
import { withoutNode } from "./api-only.ts";
import { generateDocuments, joinPairs, type KubeadmInput } from "./generate.ts";
import { mergeIntoDocument, normalizeArguments, readFlags } from "./merge.ts";
import { reservation } from "./reservation.ts";
import { type TuningPatch, tuningPatches } from "./tuning.ts";
import { matches, parseUserPatches } from "./user-patches.ts";
import { patchWarnings } from "./warnings.ts";

export type { KubeadmInput };

export interface KubeadmPlan {
  readonly documents: Record<string, unknown>[];
  /** Worded alike for every node. */
  readonly warnings: string[];
}

/** The contents of one node's kubeadm config. Throws `INVALID_CONFIG` if a JSON patch does not apply. */
export function planKubeadm(input: KubeadmInput): KubeadmPlan {
  const tuning = input.plain ? [] : tuningPatches(input, patchedClusterConfiguration(input));
  const documents = generateDocuments(input).map((generated) => {
    const patched = applyUserPatches(withTuning(generated, tuning), input);
    const fitted = withReservation(withDialledNames(patched, input), input);
    const document = input.apiOnly ? withoutNode(fitted) : fitted;
    normalizeArguments(document);
    return document;
  });
  return { documents, warnings: patchWarnings(input, documents) };
}

function withTuning(generated: JsonRecord, tuning: readonly TuningPatch[]): JsonRecord {
  const patches = tuning.filter(({ kind }) => kind === generated.kind);
  return mergeIntoDocument(generated, patches);
}

function patchedClusterConfiguration(input: KubeadmInput): JsonRecord {
  const generated = generateDocuments(input).find(({ kind }) => kind === "ClusterConfiguration") ?? {};
  return applyUserPatches(withTuning(generated, tuningPatches(input)), input);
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

/** An API server that listens on every address is dialled by the loopback one, or by the engine's host. */
function withDialledNames(document: JsonRecord, { cluster, engineHost = "" }: KubeadmInput): JsonRecord {
  const address = parseAddress(cluster.networking.apiServerAddress);
  if (document.kind !== "ClusterConfiguration" || address?.first !== 0n) return document;
  const loopback = address.family === 4 ? "127.0.0.1" : "::1";
  // kubeadm refuses any other name, such as one with an underscore.
  const isValid = parseAddress(engineHost) ?? DNS_NAME.test(engineHost.toLowerCase());
  const certSANs = [loopback, ...(isValid ? [engineHost.toLowerCase()] : [])];
  return mergeIntoDocument(document, [{ apiServer: { certSANs } }]);
}

/** The flag replaces all of the kubelet's `systemReserved`, so it must hold what the user reserves either way. */
function withReservation(document: JsonRecord, input: KubeadmInput): JsonRecord {
  if (!input.limited || !isRecord(document.nodeRegistration)) return document;
  const given = readFlags(document.nodeRegistration.kubeletExtraArgs).get("system-reserved");
  const users = (given?.join(",") ?? configuredReservation(input)).replace(/\s/g, "");
  const kubeletExtraArgs = { "system-reserved": reservation(input.limited, users) };
  return mergeIntoDocument(document, [{ nodeRegistration: { kubeletExtraArgs } }]);
}

/** Every kubelet gets the first control plane's KubeletConfiguration. */
function configuredReservation(input: KubeadmInput): string {
  const { name, nodes } = input.cluster;
  const node = nameNodes(name, nodes).find(({ role }) => role === "control-plane") ?? input.node;
  const generated = generateDocuments(input).find(({ kind }) => kind === "KubeletConfiguration") ?? {};
  const { systemReserved } = applyUserPatches(generated, { ...input, node });
  return isRecord(systemReserved) ? joinPairs(systemReserved as Record<string, string>) : "";
}

/** YAML 1.1 takes some of these for line breaks, and forbids the rest. */
const UNSAFE_CHARACTERS = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * Many plain words and numbers are not strings to kubeadm's reader, so everything is quoted but for keys that
 * are clearly names.
 */
export function serializeDocuments(documents: readonly Record<string, unknown>[]): string {
  return documents.map(serialize).join("---\n");
}

function serialize(value: Record<string, unknown>): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(role, scalar) {
      if (typeof scalar.value !== "string") return;
      const isName =
        role === "key" && /^[a-z][\w./-]*$/i.test(scalar.value) && parseBoolean(scalar.value) === undefined;
      scalar.type = isName ? Scalar.PLAIN : Scalar.QUOTE_DOUBLE;
    },
  });
  return document
    .toString({ doubleQuotedAsJSON: true, lineWidth: 0 })
    .replace(UNSAFE_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
