// docker can give a running container other limits, and keeps them across restarts.
import { type Limits, parseReport, type Provider } from "@kindred/provider-kit";
import * as z from "zod/mini";

const NANOS = 1e9;
const Report = z.object({
  HostConfig: z.nullish(z.object({ NanoCpus: z.nullish(z.number()), Memory: z.nullish(z.number()) })),
});

/** A create allows as much swap again as memory. An update must say so, or docker holds the memory against the old sum. */
export function updateBody({ cpus, memoryBytes }: Limits): Record<string, number | undefined> {
  return {
    NanoCpus: cpus && Math.round(cpus * NANOS),
    Memory: memoryBytes,
    MemorySwap: memoryBytes && memoryBytes * 2,
  };
}

export function updateFlags(limits: Limits): string[] {
  const { Memory, MemorySwap } = updateBody(limits);
  const values = { cpus: limits.cpus, memory: Memory, "memory-swap": MemorySwap };
  return Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
}

/** The provider, with each container's `limits` in what `inspect` gives. */
export function reportingLimits(provider: Provider): Provider {
  const inspect: Provider["containers"]["inspect"] = async (names, options) =>
    (await provider.containers.inspect(names, options)).map((container) => {
      const { NanoCpus, Memory } = parseReport(Report, container.raw).HostConfig ?? {};
      const limits = { ...(NanoCpus && { cpus: NanoCpus / NANOS }), ...(Memory && { memoryBytes: Memory }) };
      return Object.keys(limits).length > 0 ? { ...container, limits } : container;
    });
  return { ...provider, containers: { ...provider.containers, inspect } };
}
