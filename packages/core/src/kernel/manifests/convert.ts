// The node's kubectl turns manifests into JSON, so that their values are the ones that kubectl would send.
import type { Cancel } from "../../base/cancel.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { CommandResult } from "../../contract/provider/index.ts";
import type { Header, Manifest } from "../kubernetes/apply.ts";
import { packFiles } from "../node/files.ts";
import { Budget, checkDocument, type Document, invalid, OBJECTS_ONLY, splitDocuments } from "./documents.ts";
import withFiles from "./scripts/with-files.sh";

/** An object that goes before each document, since kubectl does not say which file an object is from. */
const MARKER = '{"apiVersion":"kindred/v1","kind":"NextDocument","metadata":{}}';
/** A patch is the way to have kubectl print objects with no server. This one drops what an export leaves in. */
const TO_JSON = [
  ...["patch", "--local", "--type=merge", "--filename=.", '--output=jsonpath={@}{"\\n"}'],
  '--patch={"metadata":{"resourceVersion":null,"uid":null,"managedFields":null}}',
];
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const NULL_FIELD = new RegExp(`${STRING}(:null,?)?`, "g");
const LAST_COMMA = new RegExp(`${STRING}|,(?=\\})`, "g");

export interface Kustomization {
  readonly label: string;
  readonly files: readonly NodeFile[];
  /** The one among `files` to build. */
  readonly folder: string;
}

/** What `manifests` stands for, in order. */
export type ManifestSources = readonly (Document | Kustomization)[];

/** The objects of the sources, with Lists opened and kustomizations built. Rejects with `INVALID_MANIFEST`. */
export async function convertManifests(
  node: Node,
  sources: ManifestSources,
  options: Cancel,
): Promise<Manifest[]> {
  const built: Document[][] = [];
  for (const each of sources) built.push("text" in each ? [each] : await build(node, each, options));
  const documents = built.flat();
  if (documents.length === 0) return [];
  const files = documents.map(({ text }, index) => ({
    path: `${String(index).padStart(6, "0")}.yaml`,
    // kubectl takes a file that starts with a brace for JSON, unless this marker starts it.
    content: /^\s*\{\s*"/.test(text) ? `${MARKER}\n${text}` : `---\n${MARKER}\n---\n${text}`,
  }));
  const { exitCode, stdout, stderr } = await kubectl(node, { args: TO_JSON, files }, options);
  const outputs = stdout.split(`${MARKER}\n`).slice(1);
  if (exitCode !== 0) {
    const index = Number(/(\d{6})\.yaml/.exec(stderr)?.[1] ?? outputs.indexOf(""));
    throw unreadByKubectl(documents[index], stderr);
  }
  return documents.flatMap((document, index) =>
    (outputs[index]?.match(/[^\n]+/g) ?? []).map((json) => fromJson(json, document)),
  );
}

/** A node image's manifest. A plain one goes to the API server as YAML, which spares a create the time of kubectl. */
export async function imageManifests(
  node: Node,
  { label, text }: Pick<Document, "label" | "text">,
  options: Cancel,
): Promise<Manifest[]> {
  const documents = splitDocuments(text, label, new Budget());
  const plain = documents.flatMap((document) => {
    const header = checkDocument(document);
    return header ? { ...header, source: label, text: document.text, format: "yaml" as const } : [];
  });
  return plain.length === documents.length ? plain : convertManifests(node, documents, options);
}

async function build(
  node: Node,
  { label, files, folder }: Kustomization,
  options: Cancel,
): Promise<Document[]> {
  const { exitCode, stdout, stderr } = await kubectl(node, { args: ["kustomize", folder], files }, options);
  if (exitCode === 0) return splitDocuments(stdout, label, new Budget());
  const reason = stderr.slice(Math.max(stderr.search(/^error: /im), 0)).replace(/^error: /i, "");
  // It quotes a generator's settings, which may be secrets, and names files by their temporary copies.
  const shown = reason.replace(/ with config: `[^]*?\n`|\/tmp\/tmp\.\w+/g, "").trim();
  throw invalid(
    `${label} cannot be built: ${shown}`,
    "Correct it. If it needs a newer kustomize than the node's kubectl has, list the output of your own.",
  );
}

function kubectl(
  node: Node,
  { args, files }: { readonly args: readonly string[]; readonly files: readonly NodeFile[] },
  options: Cancel,
): Promise<CommandResult> {
  return node.exec(
    { argv: ["bash", "-c", withFiles, "with-files", "kubectl", ...args], stdin: packFiles(files) },
    options,
  );
}

function fromJson(json: string, { label, lineAt }: Document): Manifest {
  const { apiVersion, kind = "object", metadata } = JSON.parse(json) as Partial<Header>;
  if (!apiVersion || typeof metadata?.name !== "string" || !metadata.name)
    throw invalid(
      `${label}:${lineAt(0)}: this ${kind} has no "${apiVersion ? "metadata.name" : "apiVersion"}"`,
      OBJECTS_ONLY,
    );
  return { apiVersion, kind, metadata, source: label, text: withoutNulls(json), format: "json" };
}

/** `kubectl apply` leaves out null fields. This is done on the text, as JavaScript would round large integers. */
function withoutNulls(json: string): string {
  if (!json.includes(":null")) return json;
  return json
    .replace(NULL_FIELD, (match, isNull) => (isNull ? "" : match))
    .replace(LAST_COMMA, (match) => (match === "," ? "" : match));
}

/** kubectl counts lines from the document's start, and may quote all of it, with its secrets. */
function unreadByKubectl(document: Document | undefined, stderr: string): Error {
  const first = /^(error|unable).*/m.exec(stderr)?.[0] ?? stderr.trim();
  const reason = first
    .replace(/^(error: )?(.*?\d{6}\.yaml"?: )?/, "")
    .replace(/( in '\{|, key: |: map\[| `| \[\]interface).*/, "");
  const line = Number(/\bline (\d+): /.exec(reason)?.[1] ?? 1);
  const place = document ? `${document.label}:${document.lineAt(0) + line - 1}` : "a manifest";
  return invalid(`${place}: kubectl cannot read this: ${reason.replace(/\bline \d+: /, "")}`, OBJECTS_ONLY);
}
