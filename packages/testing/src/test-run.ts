import { randomUUID } from "node:crypto";
import { isMainThread } from "node:worker_threads";
import { nameOfProcess } from "@kindred/core/internal";

// All workers of one test run give it the same name, and no other run has that name. Where that cannot be
// known, each worker names a run of its own: the set-up then runs more often, but is never stale.

const OWN_RUN = randomUUID();

/** A runner that watches files holds many runs in one process. */
export function runOfVitest(): string {
  return process.env["VITEST_MODE"] === "RUN" ? runOf(isMainThread ? process.ppid : process.pid) : OWN_RUN;
}

export function runOfAnyRunner(): string {
  const isNodeTest = process.env["NODE_TEST_CONTEXT"] && !process.env["WATCH_REPORT_DEPENDENCIES"];
  return isNodeTest ? runOf(process.ppid) : OWN_RUN;
}

function runOf(runnerPid: number): string {
  // Windows soon gives a process's ID to another.
  return process.platform === "win32" ? OWN_RUN : nameOfProcess(runnerPid);
}
