import { inspect } from "node:util";
import type { Emit } from "@kindred/core";
import { messageOf } from "@kindred/core/provider";
import type { GlobalOptions } from "../context.ts";
import type { Host } from "../host.ts";
import { liveProgress } from "./live-progress.ts";
import { plainProgress, type Progress } from "./progress.ts";
import { colored, isSmartTerminal, uncolored } from "./style.ts";
import { widthOf, wrap } from "./wrap.ts";

/** Owns stderr. */
export interface Reporter extends Pick<Progress, "aside" | "close"> {
  readonly onEvent: Emit;
  error(error: unknown): void;
}

export function createReporter({ stderr, env }: Host, globals: () => GlobalOptions): Reporter {
  const smart = isSmartTerminal(stderr, env);
  const paint = smart ? colored : uncolored;
  const progress = smart ? liveProgress(stderr) : plainProgress(stderr);
  const shows = (level: number): boolean => !globals().quiet && (globals().verbosity ?? 0) >= level;
  const write = (text: string): void => progress.aside(() => stderr.write(`${text}\n`));
  const say = (message: string, remedy?: string): void =>
    write(wrap(remedy === undefined ? message : `${message}\n${remedy}`, widthOf(stderr)));

  return {
    onEvent(event) {
      if (!shows(event.type === "debug" ? event.level : 0)) return;
      if (event.type === "info") say(event.message);
      else if (event.type === "debug") write(`DEBUG: ${event.message}`);
      else if (event.type === "warning") say(`${paint("yellow", "WARNING")}: ${event.message}`, event.remedy);
      else if (event.type !== "endpoint" && event.type.startsWith("step-")) progress.update(event);
    },
    error(error) {
      progress.close();
      if (shows(0)) say(`${paint("red", "ERROR")}: ${messageOf(error).trimEnd()}`, remedyOf(error));
      if (shows(1)) write(["", "Stack trace:", ...stacksOf(error)].join("\n"));
    },
    aside: (write) => progress.aside(write),
    close: () => progress.close(),
  };
}

function remedyOf(error: unknown): string | undefined {
  return error instanceof Error && "remedy" in error && typeof error.remedy === "string"
    ? error.remedy
    : undefined;
}

/** Stacks alone: an error's other fields can hold a command's input, which may be secret. */
function stacksOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [inspect(error)];
  return [error.stack ?? error.message, ...(error.cause instanceof Error ? stacksOf(error.cause) : [])];
}
