import type { KindredEvent } from "@kindred/core";
import type { Sink } from "../host.ts";
import { seconds, truncate } from "./style.ts";

export type StepEvent = Extract<KindredEvent, { type: `step-${string}` }>;

export const OUTCOME_MARKS = { done: "✓", failed: "✗", cancelled: "-" } as const;

export interface Progress {
  update(event: StepEvent): void;
  /** Lets `write` print whole lines without tearing the display. */
  aside(write: () => unknown): void;
  close(): void;
}

export interface RunningStep {
  readonly title: string;
  readonly startedAt: number;
  status?: string;
}

const REPORT_MS = 5000;
const LOG_COLUMNS = 80;

/** A title and its status in that many columns. A long title gives way, so that the status stays in view. */
export function describeStep({ title, status }: RunningStep, width: number): string {
  if (!status) return truncate(title, width);
  const shown = truncate(title, Math.max(width - status.length - 2, Math.floor(width / 2)));
  return truncate(`${shown}: ${status.replace(/\p{Cc}+/gu, " ")}`, width);
}

/** A line when a step starts and one when it ends, as kind prints off a terminal. Between them, its status now and then. */
export function plainProgress(sink: Sink): Progress {
  const running = new Map<string, RunningStep & { readonly timer: NodeJS.Timeout }>();

  function report(id: string): void {
    const step = running.get(id);
    if (!step?.status) return;
    const time = seconds(Date.now() - step.startedAt);
    sink.write(`   ${describeStep(step, LOG_COLUMNS - time.length - 4)} ${time}\n`);
  }

  return {
    update(event) {
      const { id, title } = event;
      const step = running.get(id);
      if (event.type === "step-progress") {
        if (step) step.status = event.status;
        return;
      }
      clearInterval(step?.timer);
      running.delete(id);
      if (event.type === "step-started") {
        running.set(id, { title, startedAt: Date.now(), timer: setInterval(report, REPORT_MS, id).unref() });
        sink.write(` • ${title}  ...\n`);
      } else {
        const note = event.outcome === "cancelled" ? "(cancelled)" : seconds(event.durationMs);
        sink.write(` ${OUTCOME_MARKS[event.outcome]} ${title} ${note}\n`);
      }
    },
    aside: (write) => void write(),
    close() {
      for (const { timer } of running.values()) clearInterval(timer);
    },
  };
}
