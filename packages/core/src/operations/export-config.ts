import { isDeepStrictEqual } from "node:util";
import type { CallOptions } from "../base/events.ts";
import { type JsonRecord, mapLeaves } from "../base/records.ts";
import type { ClusterAccess } from "../contract/cluster.ts";
import type { Scope } from "../contract/scope.ts";
import type { ExportedConfig } from "../contract/status.ts";
import { currentConfig } from "../lifecycle/current-config.ts";
import { Redactor } from "../lifecycle/logs/redact.ts";
import { secretsIn } from "../lifecycle/logs/secrets.ts";
import { requireAddons } from "../parts/addon-hooks.ts";
import { findMembers } from "../parts/cluster/members.ts";
import { requireRecord } from "../parts/cluster/requirements.ts";
import { configDocuments } from "../plan/config-documents.ts";

export async function exportConfig(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions,
): Promise<ExportedConfig> {
  const { signal } = options;
  const provider = await scope.provider(options);
  const members = await findMembers(provider, cluster.name, { signal });
  const record = await requireRecord(cluster.name, members, { signal, purpose: "print it" });
  requireAddons(scope.addons, record.config);
  const config = await currentConfig({ scope, cluster, provider, record, signal }, members);

  const redactor = new Redactor(secretsIn(config));
  // A URL's query may be a token that has no telling name.
  const hide = (leaf: unknown): unknown =>
    typeof leaf === "string" ? redactor.text(leaf).replace(/^(https?:[^?\s]*\?)\S+$/i, "$1REDACTED") : leaf;
  const whole = configDocuments(config);
  const documents = whole.map(({ kind, apiVersion, ...fields }) => ({
    kind,
    apiVersion,
    ...(mapLeaves(fields, hide) as JsonRecord),
  }));
  return { documents, redacted: !isDeepStrictEqual(documents, whole) };
}
