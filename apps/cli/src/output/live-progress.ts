import type { Sink } from "../host.ts";
import { describeStep, OUTCOME_MARKS, type Progress, type RunningStep } from "./progress.ts";
import { colored, seconds } from "./style.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const OUTCOME_COLORS = { done: "green", failed: "red", cancelled: "dim" } as const;
const ERASE_BELOW = "\r\x1b[J";

/** Ended steps scroll up as ordinary lines. Below them, a line for each running step is redrawn in place. */
export function liveProgress(sink: Sink): Progress {
  const running = new Map<string, RunningStep>();
  let drawn = 0;
  let timer: NodeJS.Timeout | undefined;

  function erase(): string {
    const codes = drawn > 0 ? `\x1b[${drawn}A${ERASE_BELOW}` : "";
    drawn = 0;
    return codes;
  }

  function redraw(above = ""): void {
    const lines = frame([...running.values()], sink);
    // With wrapping off, a line takes one row even if its characters are wide.
    const live = lines.map((line) => `\x1b[?7l${line}\x1b[?7h\n`).join("");
    sink.write(erase() + above + live);
    drawn = lines.length;
    clearTimeout(timer);
    if (drawn > 0) timer = setTimeout(redraw, FRAME_MS).unref();
  }

  return {
    update(event) {
      if (event.type === "step-started") {
        running.set(event.id, { title: event.title, startedAt: Date.now() });
        redraw();
      } else if (event.type === "step-progress") {
        const step = running.get(event.id);
        if (step) step.status = event.status;
      } else {
        running.delete(event.id);
        const mark = colored(OUTCOME_COLORS[event.outcome], OUTCOME_MARKS[event.outcome]);
        const note = event.outcome === "cancelled" ? "cancelled" : seconds(event.durationMs);
        redraw(` ${mark} ${event.title} ${colored("dim", note)}\n`);
      }
    },
    aside(write) {
      sink.write(erase());
      write();
      redraw();
    },
    close() {
      running.clear();
      redraw();
    },
  };
}

function frame(steps: readonly RunningStep[], { columns, rows }: Sink): string[] {
  const now = Date.now();
  const spinner = colored("cyan", SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length));
  // Some terminals report a size of zero. The cursor cannot go back above the top row.
  const width = columns || 80;
  const height = Math.max((rows || 24) - 2, 1);
  const lines = steps.slice(0, height).map((step) => {
    const time = seconds(now - step.startedAt);
    const text = describeStep(step, width - time.length - 5);
    return ` ${spinner} ${text} ${colored("dim", time)}`;
  });
  return steps.length > height ? [...lines, `   and ${steps.length - height} more`] : lines;
}
