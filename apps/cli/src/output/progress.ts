import type { KindredEvent } from "@kindred/core";
import type { Sink } from "../host.ts";

export type StepEvent = Extract<KindredEvent, { type: `step-${string}` }>;

export const OUTCOME_MARKS = { done: "✓", failed: "✗", cancelled: "-" } as const;

export interface Progress {
  update(event: StepEvent): void;
  /** Lets `write` print whole lines without tearing the display. */
  aside(write: () => unknown): void;
  close(): void;
}

/** One line when a step starts and one when it ends, as kind prints them off a terminal. */
export function plainProgress(sink: Sink): Progress {
  return {
    update(event) {
      if (event.type === "step-started") sink.write(` • ${event.title}  ...\n`);
      if (event.type !== "step-ended") return;
      const note = event.outcome === "cancelled" ? " (cancelled)" : "";
      sink.write(` ${OUTCOME_MARKS[event.outcome]} ${event.title}${note}\n`);
    },
    aside: (write) => void write(),
    close: () => undefined,
  };
}
