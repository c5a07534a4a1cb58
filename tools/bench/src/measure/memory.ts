import { readFileSync } from "node:fs";
import type { Finished, RunOptions } from "./programs.ts";

/** The kernel's high-water mark of a process's resident memory, without its children's, in MB. */
export function peakMemory(pid: number): number | undefined {
  const kibibytes = /^VmHWM:\s+(\d+) kB/m.exec(processFile(pid, "status"))?.[1];
  return kibibytes === undefined ? undefined : (Number(kibibytes) * 1024) / 1e6;
}

/** The mark goes with the process, so only its last 20 ms are unseen. */
export async function withPeakMemory(
  command: (options: RunOptions) => Promise<Finished>,
): Promise<Finished & { peak: number }> {
  let peak = NaN;
  let timer: NodeJS.Timeout | undefined;
  const onSpawn = (pid: number): void => {
    timer = setInterval(() => (peak = peakMemory(pid) ?? peak), 20);
  };
  const finished = await command({ onSpawn }).finally(() => clearInterval(timer));
  return { ...finished, peak };
}

/** Empty once the process has gone. */
export function processFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}
