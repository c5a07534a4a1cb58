import type { Sample } from "./results/statistics.ts";
import type { Comparison } from "./results/verdict.ts";

export type Note = (series: string, value: number) => void;

export interface Session {
  /** The numbers from 1 to the number of runs. */
  readonly runs: readonly number[];
  /**
   * Does the work once. It notes one value for each series; if it throws, the series that it had not
   * reached get a failed sample, and the scenario goes on.
   */
  readonly attempt: (series: readonly string[], work: (note: Note) => Promise<void>) => Promise<void>;
}

export interface Scenario {
  readonly name: string;
  readonly description: string;
  /** For a scenario that needs other than the usual number. */
  readonly runs?: number;
  /** The variables of a variant of the lab that it needs. */
  readonly lab?: Readonly<Record<string, string>>;
  readonly comparisons: readonly Comparison[];
  /** Runs in a lab of its own, so what it leaves at the end needs no removal. */
  run(session: Session): Promise<void>;
}

/** How far from equal two figures may be for growth to count as flat, or as linear. */
export const GROWTH_TOLERANCE = 1.25;

export function createSession(runs: number, emit: (series: string, sample: Sample) => void): Session {
  return {
    runs: Array.from({ length: runs }, (_, index) => index + 1),
    async attempt(series, work) {
      const pending = new Set(series);
      try {
        await work((name, value) => {
          if (!Number.isFinite(value)) throw new Error(`"${name}" came out as ${value}`);
          pending.delete(name);
          emit(name, { value });
        });
      } catch (error) {
        // With no sample left to carry the failure, the scenario does.
        if (pending.size === 0) throw error;
        for (const name of pending) emit(name, { error: messageOf(error) });
      }
    },
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
