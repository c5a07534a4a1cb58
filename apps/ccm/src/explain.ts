import { messageOf } from "@kindred/core/internal";

export function remedyOf(error: unknown): string | undefined {
  const remedy: unknown = error instanceof Error && "remedy" in error ? error.remedy : undefined;
  return typeof remedy === "string" ? remedy : undefined;
}

/** What went wrong and what to do about it, for a log line or an Event. */
export function explain(error: unknown): string {
  const remedy = remedyOf(error);
  return remedy === undefined ? messageOf(error) : `${messageOf(error).replace(/\.$/, "")}. ${remedy}`;
}
