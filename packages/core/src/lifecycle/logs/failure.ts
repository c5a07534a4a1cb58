import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { ignoring, messageOf } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import type { Scope } from "../../contract/scope.ts";
import { withDeadline } from "../../base/steps/wait.ts";
import { exportLogs } from "./export.ts";

const TIMEOUT_MS = 20_000;

/** Saves what a cluster that is about to be removed has to say. It never fails. */
export async function keepLogsOfFailure(
  cluster: ClusterAccess,
  scope: Scope,
  options: { readonly signal: AbortSignal; readonly emit: Emit },
): Promise<void> {
  try {
    const directory = await mkdtemp(join(tmpdir(), `kindred-${cluster.name}-logs-`));
    const expired = (): Error => Object.assign(new Error("timed out"), { code: "LOGS_INCOMPLETE" });
    await withDeadline((signal) => exportLogs(cluster, scope, { directory, signal, skipUnbooted: true }), {
      signal: options.signal,
      timeoutMs: TIMEOUT_MS,
      expired,
    }).catch(ignoring("LOGS_INCOMPLETE"));
    options.emit({ type: "info", message: `The nodes' logs are in ${directory}` });
  } catch (error) {
    options.emit({ type: "warning", message: `Could not save the nodes' logs: ${messageOf(error)}` });
  }
}
