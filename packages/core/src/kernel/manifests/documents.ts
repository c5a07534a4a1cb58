// A manifest's documents stay text. They are looked into only to find mistakes early, and to address them.
import { hasCode, KindredError } from "../../base/errors.ts";
import { MIB } from "../../base/sizes.ts";
import { decodeText } from "../../base/text.ts";
import { aliasGrowth } from "../../plan/yaml/aliases.ts";
import { parseYaml, type YamlDocument } from "../../plan/yaml/parse.ts";
import { child, isNull, resolveScalar, toJson, type Tree } from "../../plan/yaml/tree.ts";
import type { Header } from "../kubernetes/apply.ts";

const SEPARATOR = /^(?:---|\.\.\.)(?:[ \t]*(?:#.*)?(?:\r\n?|\n|$)\uFEFF?|[ \t]+)/gm;
const CONTENT = /^[ \t]*[^\s#%]/m;
/** kubectl takes these and our parser does not: JSON values in a row, the escape `\'`, and some tags and indents. */
const BEYOND_OUR_PARSER = /^\s*\{\s*"[^]*\}\s*\{|\\'|!!|^( +\t|[|>])/m;

export interface Document {
  /** The file or URL that it is from. */
  readonly label: string;
  readonly text: string;
  /** The file's line, given an offset in the document. */
  readonly lineAt: (offset: number) => number;
}

const LIMITS = {
  bytes: [50 * MIB, "the manifests are larger than 50 MiB in all"],
  entries: [10_000, "the folders of manifests hold more than 10,000 files and folders"],
  documents: [50_000, "the manifests hold more than 50,000 documents"],
  aliased: [8 * MIB, "YAML aliases add more than 8 MiB to the manifests"],
} as const;

type Measure = keyof typeof LIMITS;

/** What one config's manifests may still use. */
export class Budget {
  readonly #used = { bytes: 0, entries: 0, documents: 0, aliased: 0 };

  left(measure: Measure): number {
    return LIMITS[measure][0] - this.#used[measure];
  }

  /** Throws `INVALID_MANIFEST` past the limit. */
  spend(measure: Measure, amount: number, label: string): void {
    this.#used[measure] += amount;
    if (this.left(measure) >= 0) return;
    throw invalid(
      `${label}: ${LIMITS[measure][1]}, which is the limit`,
      "Check that it is the right path. If so, apply it with kubectl once the cluster is up.",
    );
  }
}

export function invalid(message: string, remedy: string): KindredError {
  return new KindredError("INVALID_MANIFEST", message, { remedy });
}

export function textOf(bytes: Uint8Array, label: string): string {
  const text = decodeText(bytes);
  if (text === undefined) throw invalid(`${label} is not UTF-8 text`, "Save it as UTF-8.");
  return text;
}

/** The documents of a file that are not empty. Throws `INVALID_MANIFEST` past a limit. */
export function splitDocuments(whole: string, label: string, budget: Budget): Document[] {
  const documents: Document[] = [];
  const add = (start: number, end: number): void => {
    const text = whole.slice(start, end);
    budget.spend("documents", 1, label);
    budget.spend("aliased", aliasGrowth(text, budget.left("aliased")), label);
    const lineAt = (offset: number): number => whole.slice(0, start + offset).split("\n").length;
    if (CONTENT.test(text)) documents.push({ label, text, lineAt });
  };
  let start = 0;
  for (const { 0: separator, index } of whole.matchAll(SEPARATOR)) {
    add(start, index);
    start = index + separator.length;
  }
  add(start, whole.length);
  return documents;
}

/**
 * Throws `INVALID_MANIFEST` if kubectl would refuse the document. Gives its header if it is one object that the
 * API server reads just as kubectl would.
 */
export function checkDocument({ label, text, lineAt }: Document): Header | undefined {
  const parsed = parse(text.replace(/\r(?!\n)/g, "\n"));
  if (!parsed) return undefined;
  const { root, syntaxError, faults } = parsed;
  const refuse = (problem: string, offset = 0): never => {
    const hint = text.includes("{{") ? " If it is a Helm template, render it first." : "";
    throw invalid(`${label}:${lineAt(offset)}: ${problem}`, OBJECTS_ONLY + hint);
  };
  if (syntaxError)
    return BEYOND_OUR_PARSER.test(text) ? undefined : refuse(syntaxError.message, syntaxError.offset);
  const fault = faults.find(({ message }) => /^(a key must|this alias)/.test(message));
  if (fault) refuse(fault.message, fault.offset);
  if (faults.length > 0 || text.includes("<<") || isNull(root) || child(root, "items")) return undefined;
  if (root.type !== "map") return refuse("this is not a Kubernetes object", root.offset);

  const field = (...path: string[]): string | undefined => {
    const tree = path.reduce<Tree | undefined>(child, root);
    const value = tree?.type === "scalar" && resolveScalar(tree);
    return typeof value === "string" && value !== "" ? value : undefined;
  };
  const kind = field("kind");
  const required = (...path: string[]): string =>
    field(...path) ?? refuse(`this ${kind ?? "object"} has no "${path.join(".")}"`, root.offset);
  const header = {
    apiVersion: required("apiVersion"),
    kind: required("kind"),
    metadata: { name: required("metadata", "name"), namespace: field("metadata", "namespace") },
  };
  // kubectl drops both of these.
  return child(child(root, "metadata"), "resourceVersion") || JSON.stringify(toJson(root)).includes('":null')
    ? undefined
    : header;
}

export const OBJECTS_ONLY = "Each document must be a Kubernetes object, as `kubectl apply` takes it.";

/** A document may be nested deeper, or have more aliases, than a config may. */
function parse(text: string): YamlDocument | undefined {
  try {
    return parseYaml(text, "config")[0];
  } catch (error) {
    if (hasCode(error, "INVALID_CONFIG")) return undefined;
    throw error;
  }
}
