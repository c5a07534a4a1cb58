import type { ErrorCode } from "./error-codes.ts";

/** One of core's codes, which editors offer, or one of an addon's or an app's own. */
type AnyCode = ErrorCode | (string & {});

export interface KindredErrorOptions extends ErrorOptions {
  /** What the user can do about it. */
  readonly remedy?: string;
}

/**
 * A failure that a user can act on: a stable code for programs, a message for what happened, and a
 * remedy for what to do. Apps and plugins hold separate copies of this class, so tell errors apart
 * with {@link hasCode}, never with `instanceof`.
 */
export class KindredError extends Error {
  override readonly name = "KindredError";
  readonly code: AnyCode;
  readonly remedy: string | undefined;

  constructor(code: AnyCode, message: string, options: KindredErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.remedy = options.remedy;
  }
}

/** Whether `error` carries one of the codes. Also works for Node's own errors, such as `ENOENT`. */
export function hasCode<Code extends AnyCode>(
  error: unknown,
  ...codes: readonly Code[]
): error is KindredError & { readonly code: Code } {
  return (
    typeof error === "object" &&
    error !== null &&
    "code" in error &&
    codes.includes(String(error.code) as Code)
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `.catch()`: turns errors with one of the codes into `undefined`, and rethrows the rest. */
export function ignoring(...codes: readonly string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
    return undefined;
  };
}
