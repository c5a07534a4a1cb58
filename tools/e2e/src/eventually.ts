import { vi } from "vitest";

/** Calls `check` until it stops throwing, for state that Kubernetes reaches in its own time. */
export function eventually<T>(check: () => Promise<T>, timeoutMs = 120_000): Promise<T> {
  return vi.waitFor(check, { timeout: timeoutMs, interval: 500 });
}
