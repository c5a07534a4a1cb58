import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ignoring, messageOf } from "../../base/errors.ts";
import type { Reporting } from "../../base/events.ts";
import { within } from "../../base/wait.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Scope } from "../context/scope.ts";
import { exportLogs } from "./export.ts";

const TIMEOUT_MS = 20_000;

/** Saves what a cluster that is about to be removed has to say. It never fails. */
export async function keepLogsOfFailure({
  cluster,
  scope,
  ...options
}: Reporting & { readonly cluster: ClusterAccess; readonly scope: Scope }): Promise<void> {
  try {
    const directory = await mkdtemp(join(tmpdir(), `kindred-${cluster.name}-logs-`));
    const save = (signal: AbortSignal): Promise<void> =>
      exportLogs(cluster, scope, { directory, signal, skipUnbooted: true });
    await within(TIMEOUT_MS, save, options).catch(ignoring("LOGS_INCOMPLETE"));
    options.emit({ type: "info", message: `The nodes' logs are in ${directory}` });
  } catch (error) {
    options.emit({ type: "warning", message: `Could not save the nodes' logs: ${messageOf(error)}` });
  }
}
