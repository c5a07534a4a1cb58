import { nearest, quote } from "../../base/wording.ts";
import { parseYaml, type YamlDocument } from "../yaml/parse.ts";
import { child, isNull, textOf, type Tree } from "../yaml/tree.ts";
import { Place, type Problems } from "./problems.ts";
import { belongsElsewhere, EXTENSION_KEYS } from "./schema.ts";

export interface Header {
  readonly kind: string;
  readonly apiVersion: string;
}

export const CLUSTER_HEADER: Header = { kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4" };
export const EXTENSIONS_HEADER: Header = { kind: "Extensions", apiVersion: "kindred/v1alpha1" };

/** A document is absent if it was not given, or is too broken to check any further. */
export interface Documents {
  readonly cluster?: Tree | undefined;
  readonly extensions?: Tree | undefined;
}

/** Finds the two documents in a config's text. Throws `LimitError`. */
export function findDocuments(problems: Problems): Documents {
  const [first, ...rest] = parseYaml(problems.text, "config", problems.budget).filter(
    ({ root, syntaxError }) => syntaxError !== undefined || !isNull(root),
  );
  if (first === undefined) {
    problems.error(0, `it is empty; a config starts with ${headerLines(CLUSTER_HEADER)}`);
    return {};
  }
  if (textOf(child(first.root, "kind")) === EXTENSIONS_HEADER.kind) {
    problems.error(
      first.root.offset,
      `Extensions must follow a document with ${headerLines(CLUSTER_HEADER)}`,
    );
    return {};
  }
  const [extensions, ...surplus] = rest.filter(isMeantAsExtensions);
  for (const { root } of surplus)
    problems.error(root.offset, "this is a second Extensions document; join the two");
  for (const { root } of rest.filter(
    (document) => !isMeantAsExtensions(document) && isMeantAsCluster(document),
  )) {
    problems.warn(root.offset, `this document is ignored, as the Cluster ends at the first "---" after it`);
  }
  return {
    cluster: accept(first, CLUSTER_HEADER, problems),
    extensions: extensions && accept(extensions, EXTENSIONS_HEADER, problems),
  };
}

/** Other tools' documents are passed over, as kind passes over them, but a slip in the header must not be. */
function isMeantAsExtensions({ root, text, syntaxError }: YamlDocument): boolean {
  if (
    (syntaxError || root.type !== "map") &&
    /\b(kind\W{1,9}Extensions|apiVersion\W{1,9}kindred)\b/.test(text)
  )
    return true;
  if (root.type !== "map") return false;
  const [kind = "", apiVersion = ""] = ["kind", "apiVersion"].map((key) => textOf(child(root, key)));
  const group = apiVersion.split("/")[0] ?? "";
  if (kind === EXTENSIONS_HEADER.kind || group.startsWith("kindred")) return true;
  const ours = group === "" || group === "kind.x-k8s.io" || nearest(group, ["kindred"]) !== undefined;
  const hasOurKeys = EXTENSION_KEYS.some((key) => root.entries.has(key));
  return ours && (hasOurKeys || nearest(kind, [EXTENSIONS_HEADER.kind]) !== undefined);
}

function isMeantAsCluster({ root }: YamlDocument): boolean {
  const apiVersion = textOf(child(root, "apiVersion"));
  if (apiVersion !== undefined) return apiVersion === CLUSTER_HEADER.apiVersion;
  return root.type === "map" && [...root.entries.keys()].some((key) => belongsElsewhere(key) !== undefined);
}

function accept(
  { root, syntaxError, faults }: YamlDocument,
  header: Header,
  problems: Problems,
): Tree | undefined {
  for (const { offset, message } of syntaxError ? [syntaxError] : faults) problems.error(offset, message);
  return syntaxError === undefined && checkHeader(new Place(problems, root), header) ? root : undefined;
}

/** Returns whether the rest is worth checking, which it is not in some other kind of file. */
export function checkHeader(document: Place, header: Header): boolean {
  if (document.tree?.type !== "map") {
    document.error(`expected a map that starts with ${headerLines(header)}`);
    return false;
  }
  for (const key of ["kind", "apiVersion"] as const) {
    const field = document.at(key);
    const given = textOf(field.tree) ?? "";
    if (!field.given) document.error(`the line "${key}: ${header[key]}" is missing`);
    else if (given !== header[key])
      field.error(`${quote(given)} is not supported; did you mean "${header[key]}"?`);
  }
  const kind = textOf(document.at("kind").tree) ?? "";
  return kind === "" || nearest(kind, [header.kind]) !== undefined;
}

function headerLines({ kind, apiVersion }: Header): string {
  return `"kind: ${kind}" and "apiVersion: ${apiVersion}"`;
}
