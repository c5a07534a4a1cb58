import type { Cancel } from "../base/cancel.ts";
import { hasCode, KindredError, messageOf } from "../base/errors.ts";
import type { Step } from "../base/steps/runner.ts";
import { sleep } from "../base/steps/wait.ts";
import type { Provider, PullOptions } from "../contract/provider/index.ts";

const PULL_ATTEMPTS = 4;

export function ensureImageStep(provider: Provider, image: string, kind = "node image"): Step {
  return {
    id: `image:${image}`,
    title: `Ensuring ${kind} (${image.replace(/@.*/, "")})`,
    run: ({ signal, progress }) => pullImage(provider, image, { signal, onProgress: progress }),
  };
}

/** Pulls an image unless the engine has it. Rejects with `PULL_FAILED`. */
export async function pullImage(
  provider: Provider,
  image: string,
  options: Cancel & PullOptions,
): Promise<void> {
  if (!(await provider.images.inspect(image, options))) await pullAnew(provider, image, options);
}

export async function pullAnew(
  provider: Provider,
  image: string,
  { signal, onProgress, platform }: Cancel & PullOptions,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await provider.images.pull(image, { signal, onProgress, platform });
      return;
    } catch (cause) {
      if (!hasCode(cause, "NOT_FOUND", "ENGINE_ERROR")) throw cause;
      // A registry that has answered "no" will answer so again.
      if (hasCode(cause, "NOT_FOUND") || attempt === PULL_ATTEMPTS) {
        throw new KindredError("PULL_FAILED", `could not pull image "${image}": ${messageOf(cause)}`, {
          remedy: `Check the image's name, and that ${provider.name} can reach its registry.`,
          cause,
        });
      }
      await sleep(250 * 2 ** (attempt - 1), { signal });
    }
  }
}
