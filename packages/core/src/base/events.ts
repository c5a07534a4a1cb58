import type { Cancel } from "./cancel.ts";

/** What a call reports while it works. New types may be added, so ignore unknown ones. */
export type KindredEvent =
  | { readonly type: "step-started"; readonly id: string; readonly title: string }
  | { readonly type: "step-progress"; readonly id: string; readonly title: string; readonly status: string }
  | StepEnded
  | { readonly type: "info"; readonly message: string }
  /** Where an addon of a new cluster answers. */
  | { readonly type: "endpoint"; readonly name: string; readonly url: string }
  | { readonly type: "warning"; readonly message: string; readonly remedy?: string }
  /** `level` is the verbosity from which the command line shows it. */
  | { readonly type: "debug"; readonly level: number; readonly message: string };

export interface StepEnded {
  readonly type: "step-ended";
  readonly id: string;
  readonly title: string;
  readonly outcome: "done" | "failed" | "cancelled";
  /** Milliseconds from the start of the first step to the start of this one. */
  readonly offsetMs: number;
  readonly durationMs: number;
}

export type Emit = (event: KindredEvent) => void;

export interface CallOptions extends Cancel {
  readonly onEvent?: Emit | undefined;
}

export function emitterOf({ onEvent }: CallOptions): Emit {
  return onEvent ?? (() => undefined);
}

/** Passes each warning on once, as the nodes of a cluster tend to draw the same ones. */
export function withoutRepeatedWarnings(emit: Emit): Emit {
  const seen = new Set<string>();
  return (event) => {
    if (event.type === "warning") {
      if (seen.has(event.message)) return;
      seen.add(event.message);
    }
    emit(event);
  };
}
