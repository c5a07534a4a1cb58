import { isUtf8 } from "node:buffer";
import type { Cancel } from "../../base/cancel.ts";
import type { KubernetesApi } from "../../contract/cluster.ts";
import { pathOf } from "../kubernetes/objects.ts";
import type { DataObject } from "../kubernetes/types.ts";
import { secretsIn } from "./secrets.ts";

/** Helm keeps each release in a Secret, as an archive that may be large and that no pod reads. */
const SECRETS = pathOf({ resource: "secrets", fieldSelector: "type!=helm.sh/release.v1" });
/** Kubernetes' own Secrets also hold words such as a namespace's name, which logs are full of. */
const ONLY_SECRET_KEY: Readonly<Record<string, string>> = {
  "bootstrap.kubernetes.io/token": "token-secret",
  "kubernetes.io/service-account-token": "token",
};
/** Values that say nothing, and whose masking would ruin a log. They still count under a name such as "password". */
const TRIVIAL = /^\s*(true|false|\S{0,3})\s*$/i;

/** The values of the cluster's Secrets, and the passwords inside them. */
export async function clusterSecrets(api: KubernetesApi, options: Cancel): Promise<string[]> {
  // Not `listObjects`, for which a 404 would mean that there is nothing to hide.
  const { items } = (await api.request({ path: SECRETS }, options)) as { items: DataObject[] };
  return items.flatMap(({ type = "", data = {} }) =>
    Object.entries(data)
      .filter(([key]) => key === (ONLY_SECRET_KEY[type] ?? key))
      .flatMap(([key, base64]) => secretsOfValue(key, base64)),
  );
}

function secretsOfValue(key: string, base64: string): string[] {
  const bytes = Buffer.from(base64, "base64");
  if (!isUtf8(bytes)) return [base64, bytes.toString("hex")];
  const text = bytes.toString();
  return [...(TRIVIAL.test(text) ? [] : [text]), ...secretsIn(partsOf(text)), ...secretsIn({ [key]: text })];
}

/** A pod may print one password out of a registry's login, or out of a file of settings. */
function partsOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text
      .split("\n")
      .map((line) => line.trim().replace(/^([\w.-]+)(?:\s*=\s*|:\s+)(["']?)(.*)\2$/, "$1=$3"));
  }
}
