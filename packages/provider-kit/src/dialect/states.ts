import type { ContainerSummary } from "@kindred/core/provider";

/** Reads any engine's word for a container's state. One that is paused, or still stopping, has its processes. */
export function readState(status: string): Pick<ContainerSummary, "running" | "paused"> {
  if (/^paus(ed|ing)\b|\(paused\)/i.test(status)) return { running: true, paused: true };
  return { running: /^(running|up|stopping)\b/i.test(status) };
}

/** Engines refuse to unpause a container that is not paused, each in words of its own. */
export async function ensureUnpaused(
  unpausing: Promise<unknown>,
  inspect: () => Promise<readonly ContainerSummary[]>,
): Promise<void> {
  try {
    await unpausing;
  } catch (error) {
    const [state] = await inspect();
    if (!state || state.paused) throw error;
  }
}
