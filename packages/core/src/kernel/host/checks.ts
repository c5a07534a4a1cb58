import { KindredError } from "../../base/errors.ts";
import type { Emit } from "../../base/events.ts";
import type { Check } from "../../contract/operations.ts";

type Verdict = (message: string, remedy?: string) => Check;

/** Makes the results of the check with this ID. */
export function verdictsOf(id: string): Record<Check["status"], Verdict> {
  const verdict =
    (status: Check["status"]): Verdict =>
    (message, remedy) => ({ id, status, message, ...(remedy && { remedy }) });
  return {
    ok: verdict("ok"),
    skipped: verdict("skipped"),
    warning: verdict("warning"),
    failed: verdict("failed"),
  };
}

export function emitWarnings(checks: readonly Check[], emit: Emit): void {
  for (const { status, message, remedy } of checks) {
    if (status === "warning") emit({ type: "warning", message, ...(remedy && { remedy }) });
  }
}

/** Rejects for all the failed checks at once, so that one attempt shows them all. */
export function throwFailures(code: string, checks: readonly Check[]): void {
  const failures = checks.filter(({ status }) => status === "failed");
  if (failures.length === 0) return;
  const remedies = new Set(failures.flatMap(({ remedy }) => remedy ?? []));
  throw new KindredError(code, failures.map(({ message }) => message).join("\n"), {
    remedy: [...remedies].join("\n"),
  });
}
