import { KindredError, type ProviderErrorCode } from "@kindred/core/provider";
import { DEFAULT_TEXTS, DOCKER_TEXTS, type ErrorTexts } from "./error-texts.ts";
import { withoutCredentials } from "./secrets.ts";

export const START_ENGINE = "Start the engine, and check that your user may use it.";

/** A registry's ways of saying that it lacks or withholds an image. */
const WITHHELD =
  /manifest unknown|name unknown|not found|access denied|denied:|access to the resource is denied|unauthorized|authentication required|no basic auth credentials|403 forbidden/i;

/** Turns an engine's complaint into an error with a stable code. `action` reads as "docker start". */
export function engineFailure(action: string, complaint: string, texts = DEFAULT_TEXTS): KindredError {
  const text = withoutCredentials(plainText(complaint));
  const message = `${action} failed: ${text}`;
  const code = codeOf(text, texts) ?? codeOf(text, DOCKER_TEXTS) ?? "ENGINE_ERROR";
  if (code === "PORT_DENIED") {
    return new KindredError(code, `the host port is closed to your user: ${message}`, {
      remedy:
        "Choose another host port. macOS and rootless engines keep those below 1024 for root, and Windows reserves some ranges.",
    });
  }
  return code === "ENGINE_UNAVAILABLE" ? new NotAnsweringError(message) : new KindredError(code, message);
}

/** The engine is there, and so may hold clusters, but cannot be asked. */
export class NotAnsweringError extends KindredError {
  readonly installed = true;

  constructor(message: string) {
    super("ENGINE_UNAVAILABLE", message, {
      remedy: START_ENGINE,
    });
  }
}

function codeOf(text: string, texts: ErrorTexts): ProviderErrorCode | undefined {
  return (Object.keys(texts) as ProviderErrorCode[]).find(
    (code) => texts[code] && text.search(texts[code]) >= 0,
  );
}

/** For `.catch()` on a pull. */
export function rethrowPullFailure(error: unknown): never {
  if (error instanceof KindredError && error.code === "ENGINE_ERROR" && WITHHELD.test(error.message)) {
    throw new KindredError("NOT_FOUND", error.message);
  }
  throw error;
}

/** Unwraps lines of the form `time="…" level=fatal msg="…"`, and drops warnings if there is more to say. */
function plainText(complaint: string): string {
  const lines = complaint.trim().split(/\r?\n/);
  const serious = lines.filter((line) => !/^time="[^"]*" level=(warning|info)|^WARN/.test(line));
  // nerdctl gives the reason for these as a warning.
  const needsWarnings = serious.length === 0 || /could not be (removed|inspected)/.test(complaint);
  return (needsWarnings ? lines : serious)
    .map((line) => {
      const quoted = /^time="[^"]*" level=\w+ msg="(.*)"$/.exec(line)?.[1];
      return quoted?.replaceAll(/\\(.)/g, (_, escaped: string) => (escaped === "n" ? " " : escaped)) ?? line;
    })
    .join("\n");
}
