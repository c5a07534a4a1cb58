import { hasCode, KindredError, messageOf } from "../base/errors.ts";
import type { Provider } from "../contract/provider/index.ts";
import type { Step, StepContext } from "../base/steps/runner.ts";
import { sleep } from "../base/steps/wait.ts";

const PULL_ATTEMPTS = 4;

export function ensureImageStep(provider: Provider, image: string): Step {
  return {
    id: `image:${image}`,
    title: `Ensuring node image (${image.replace(/@.*/, "")})`,
    run: (context) => ensureImage(provider, image, context),
  };
}

async function ensureImage(
  provider: Provider,
  image: string,
  { signal, progress }: StepContext,
): Promise<void> {
  if (await provider.images.inspect(image, { signal })) return;
  for (let attempt = 1; ; attempt++) {
    try {
      await provider.images.pull(image, { signal, onProgress: progress });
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
