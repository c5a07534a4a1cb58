import { isDeepStrictEqual } from "node:util";
import type { CallOptions } from "../../base/events.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { ExportedConfig } from "../../contract/operations.ts";
import { configDocuments } from "../../plan/config/to-documents.ts";
import type { Scope } from "../context/context.ts";
import { currentConfig } from "./current-config.ts";
import { hideSecrets } from "../logs/secrets.ts";
import { requireAddons } from "../context/addons.ts";
import { findMembers } from "../cluster/members.ts";
import { requireRecord } from "../cluster/requirements.ts";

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

  const whole = configDocuments(config);
  const documents = hideSecrets(whole);
  return { documents, redacted: !isDeepStrictEqual(documents, whole) };
}
