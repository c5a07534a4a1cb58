// CPU and memory limits, as people type them.
import { formatSize, MIB } from "../../base/sizes.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { Limits } from "../../contract/provider/index.ts";

/** The control plane's own pods ask for 0.95 cores, and a kubelet refuses pods that do not fit. */
const LEAST = {
  "control-plane": { cpus: 1, memoryBytes: 1024 * MIB },
  worker: { cpus: 0.25, memoryBytes: 256 * MIB },
};
const NUMBER = String.raw`(\d{1,15}(?:\.\d+)?|\.\d+)`;
const CPUS = new RegExp(String.raw`^${NUMBER}\s*(m|cpus?|cores?)?$`, "i");
const MEMORY = new RegExp(String.raw`^${NUMBER}\s*(?:([kmgt])(i?)(b?))?$`, "i");

export const CPUS_EXPECTED = "a number of cores, such as 2, 0.5 or 500m";
export const MEMORY_EXPECTED = "a size, such as 2Gi or 512Mi";

export function parseCpus(text: string): number | undefined {
  const [, count, unit] = CPUS.exec(text.trim()) ?? [];
  if (count === undefined || unit === "M") return undefined;
  return Math.round(Number(count) * (unit === "m" ? 1 : 1000)) / 1000;
}

/** `2G` and `2 GB` are powers of ten, as in Kubernetes. `2Gi` and docker's `2g` are powers of two. */
export function parseMemory(text: string): number | undefined {
  const [, count, prefix = "", binary, bytes] = MEMORY.exec(text.trim()) ?? [];
  if (count === undefined) return undefined;
  const base = binary || (/[mgt]/.test(prefix) && !bytes) ? 1024 : 1000;
  const power = prefix === "" ? 0 : "kmgt".indexOf(prefix.toLowerCase()) + 1;
  return Math.floor(Number(count) * base ** power);
}

/** The shortest text that `parseMemory` reads back exactly. */
export function formatMemory(bytes: number): string {
  const units = { Gi: 2 ** 30, G: 1e9, Mi: 2 ** 20, M: 1e6 };
  const [unit = "", size = 1] = Object.entries(units).find(([, size]) => bytes % size === 0) ?? [];
  return `${bytes / size}${unit}`;
}

export function whyTooSmall({ cpus, memoryBytes }: Limits, role: NodeRole): string | undefined {
  const least = LEAST[role];
  const node = role === "worker" ? "a worker" : "a control plane";
  if (cpus !== undefined && cpus < least.cpus)
    return `${node} does not work on ${cpus} CPUs; give it at least ${least.cpus}`;
  if (memoryBytes === undefined || memoryBytes >= least.memoryBytes) return undefined;
  const given = memoryBytes < MIB ? `${memoryBytes} bytes` : formatSize(memoryBytes);
  return `${node} does not boot in ${given} of memory; give it at least ${formatMemory(least.memoryBytes)}`;
}
