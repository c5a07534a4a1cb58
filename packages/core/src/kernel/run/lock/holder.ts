import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { processExists } from "../../../base/programs.ts";

// A holder is named `MACHINE/PID/START`. Linux's /proc makes that exact: it tells apart containers that share
// an engine and a host name, and two processes that had the same ID.

function fromProc(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

function thisMachine(): string {
  const boot = fromProc(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
  const namespace = fromProc(() => readlinkSync("/proc/self/ns/pid"));
  return createHash("sha256").update([hostname(), boot, namespace].join()).digest("hex").slice(0, 16);
}

/** Empty where /proc does not tell. */
function startOf(pid: number): string {
  const stat = fromProc(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? "zombie" : (fields[19] ?? "");
}

export function nameOfProcess(pid: number): string {
  return [thisMachine(), pid, startOf(pid)].join("/");
}

export function thisHolder(): string {
  return nameOfProcess(process.pid);
}

/** `undefined` where only its heartbeat can tell: on another machine, or in this very process. */
export function holderLives(holder: string): boolean | undefined {
  const [machine, pid, start] = holder.split("/");
  if (machine !== thisMachine() || Number(pid) === process.pid) return undefined;
  if (!processExists(Number(pid))) return false;
  const now = startOf(Number(pid));
  return now === "" ? undefined : now === start;
}

export function describeHolder(holder: string): string {
  const [machine, pid = ""] = holder.split("/");
  return `process ${pid}${machine === thisMachine() ? "" : " on another machine"}`;
}
