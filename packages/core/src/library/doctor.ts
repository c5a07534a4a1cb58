import type { CallOptions } from "../base/events.ts";
import type { Scope } from "../contract/scope.ts";
import type { ConfigOptions } from "../contract/api.ts";
import type { Check } from "../parts/host/check.ts";

export type { Check };

export interface DoctorReport {
  /** No check failed. There may still be warnings. */
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

export interface DoctorOperations {
  /** Checks that the engine's machine suits the cluster that the options describe. It changes and pulls nothing. */
  doctor(options?: ConfigOptions & CallOptions): Promise<DoctorReport>;
}

export function doctorOperations(scope: Scope): DoctorOperations {
  return {
    async doctor(options = {}) {
      const { doctor } = await import("../operations/doctor.ts");
      return doctor(scope, options);
    },
  };
}
