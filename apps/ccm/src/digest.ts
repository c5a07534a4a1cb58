import { createHash } from "node:crypto";

/** A short hexadecimal hash that is the same in every process. Names and marks are made from it. */
export function digest(value: unknown, length: number): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
}
