import type { Cancel } from "../../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { sleep } from "../../base/wait.ts";
import type { Provider, PullOptions } from "../../contract/provider/index.ts";
import type { Context } from "../context/context.ts";

/** How long after its first failure a pull is still tried again. */
const RETRY_LIMIT_MS = 30_000;
const LONGEST_PAUSE_MS = 4000;
/** Failures that waiting does not mend, in the words of the Go libraries that all engines share. */
const PERMANENT_FAILURES = [
  /invalid reference format|no such host|no match(ing manifest| for platform)|no image found in/i,
  // A bare "unknown:" is how docker reports a refusal that has no body.
  /(HTTP|status ?(code)?:?) 40[134]\b|\bunknown:\s*$/i,
  /x509: |HTTP response to HTTPS client|no space left/i,
];

/** `pullImage` as a step that the user sees. */
export function ensureImage(context: Context, image: string, kind = "node image"): Promise<void> {
  const title = `Ensuring ${kind} (${image.replace(/@.*/, "")})`;
  return context.step({ id: `image:${image}`, title }, ({ provider, signal, progress }) =>
    pullImage(provider, image, { signal, onProgress: progress }),
  );
}

/** Pulls an image unless the engine has it. Rejects with `PULL_FAILED`. */
export async function pullImage(
  provider: Provider,
  image: string,
  options: Cancel & PullOptions,
): Promise<void> {
  if (!(await provider.images.inspect(image, options))) await pullAnew(provider, image, options);
}

/** Pulls an image, and tries again after failures that may pass. */
export async function pullAnew(
  provider: Provider,
  image: string,
  { signal, onProgress, platform }: Cancel & PullOptions,
): Promise<void> {
  let deadline: number | undefined;
  for (let attempt = 1; ; attempt++) {
    try {
      await provider.images.pull(image, { signal, onProgress, platform });
      return;
    } catch (cause) {
      if (!hasCode(cause, "NOT_FOUND", "ENGINE_ERROR")) throw cause;
      deadline ??= performance.now() + RETRY_LIMIT_MS;
      // A registry that has answered "no" will answer so again.
      if (
        hasCode(cause, "NOT_FOUND") ||
        PERMANENT_FAILURES.some((text) => text.test(messageOf(cause))) ||
        performance.now() >= deadline
      ) {
        throw new KindredError("PULL_FAILED", `could not pull image "${image}": ${messageOf(cause)}`, {
          remedy: `Check the image's name and your login, and that ${provider.name} can reach its registry.`,
          cause,
        });
      }
      onProgress?.(`try ${attempt} failed: ${messageOf(cause).split(": ").at(-1) ?? ""}`);
      await sleep(Math.min(250 * 2 ** (attempt - 1), LONGEST_PAUSE_MS), { signal });
    }
  }
}
