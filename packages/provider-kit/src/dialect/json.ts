import { KindredError, messageOf } from "@kindred/core/provider";
import * as z from "zod/mini";

/** Anything that validates a value and returns it typed, such as a zod schema. */
export interface Schema<T> {
  parse(value: unknown): T;
}

/** Engines write an empty value as `null`, or leave it out. */
export const optionalText = z.nullish(z.string());
export const optionalTexts = z.nullish(z.array(z.string()));
export const optionalMap = z.nullish(z.record(z.string(), z.string()));

/** Checks a report from an engine against its schema. */
export function parseReport<T>(schema: Schema<T>, report: unknown): T {
  try {
    return schema.parse(report);
  } catch (error) {
    const fields = (error as { issues?: { path: PropertyKey[] }[] }).issues?.map(({ path }) =>
      path.map(String).join("."),
    );
    throw unreadable(`unexpected value at "${fields?.join('", "') ?? messageOf(error)}"`);
  }
}

/** Reads a JSON array, a single value, or one value on each line. */
export function parseRecords(output: string): unknown[] {
  try {
    return [JSON.parse(output) ?? []].flat();
  } catch {
    return output
      .split("\n")
      .filter((line) => line.trim() !== "")
      .flatMap(parseJson);
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the text, which may hold secrets.
    throw unreadable("it is not JSON");
  }
}

function unreadable(reason: string): KindredError {
  return new KindredError("ENGINE_ERROR", `Cannot read the engine's answer: ${reason}`, {
    remedy: "Check that this version of the engine is supported.",
  });
}
