import { LineCounter, parseAllDocuments, type Tags } from "yaml";
import { KindredError, messageOf } from "../base/errors.ts";
import { getPath, isList, isRecord } from "../base/records.ts";
import type { KubernetesObject } from "../contract/cluster.ts";

const REMEDY = "Each document must be a Kubernetes object, as `kubectl apply --server-side` takes it.";

/** kubectl reads YAML 1.1, but leaves `2024-01-31` and `12:30` as text. */
function withoutTimes(tags: Tags): Tags {
  return tags.filter(
    (tag) => typeof tag === "string" || !(tag.tag.endsWith("timestamp") || tag.format === "TIME"),
  );
}

/** The objects in a YAML or JSON text, with lists opened. Rejects with `INVALID_MANIFEST`. */
export function parseUserManifest(text: string, label: string): KubernetesObject[] {
  const lineCounter = new LineCounter();
  // The parser's pretty errors quote the line, which may hold a secret.
  const options = {
    version: "1.1",
    uniqueKeys: false,
    prettyErrors: false,
    customTags: withoutTimes,
    lineCounter,
  } as const;
  return parseAllDocuments(text, options).flatMap((document) => {
    const refuse = (problem: string, offset = document.contents?.range[0] ?? 0): never => {
      const hint = text.includes("{{") ? " If it is a Helm template, render it first." : "";
      const message = `${label}:${lineCounter.linePos(offset).line}: ${problem}`;
      throw new KindredError("INVALID_MANIFEST", message, { remedy: REMEDY + hint });
    };
    const [error] = document.errors;
    if (error) refuse(`this is not YAML: ${error.message}`, error.pos[0]);
    let value: unknown;
    try {
      value = document.toJS({ maxAliasCount: 10_000 });
    } catch (error) {
      refuse(messageOf(error));
    }
    return objectsIn(value, refuse);
  });
}

function objectsIn(value: unknown, refuse: (problem: string) => never): KubernetesObject[] {
  if (value === null) return [];
  if (!isRecord(value)) return refuse("this is not a Kubernetes object");
  if (String(value.kind).endsWith("List") && "items" in value)
    return (isList(value.items) ? value.items : []).flatMap((item) => objectsIn(item, refuse));
  if (value.kind === "Kustomization" && String(value.apiVersion).startsWith("kustomize.config.k8s.io/"))
    return refuse("this is a kustomization; give the output of `kubectl kustomize` instead");
  const lacking = [["apiVersion"], ["kind"], ["metadata", "name"]].find((path) => {
    const field = getPath(value, path);
    return typeof field !== "string" || field === "";
  });
  const subject = typeof value.kind === "string" ? `this ${value.kind}` : "this object";
  return lacking ? refuse(`${subject} has no "${lacking.join(".")}"`) : [value as KubernetesObject];
}
