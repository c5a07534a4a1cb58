import type { Cancel } from "../cancel.ts";
import { messageOf } from "../errors.ts";
import type { Emit } from "../events.ts";

/** Runs work that only saves time. If it fails, the plain way does the job later. */
export async function optionally(
  name: string,
  work: () => Promise<unknown>,
  { signal, emit }: Cancel & { readonly emit: Emit },
): Promise<void> {
  await work().catch((error: unknown) => {
    signal?.throwIfAborted();
    reportPassedOver(name, error, emit);
  });
}

export function reportPassedOver(name: string, error: unknown, emit: Emit): void {
  emit({ type: "debug", level: 1, message: `Going on without the speed-up "${name}": ${messageOf(error)}` });
}
