import type { StepContext } from "../../base/steps/runner.ts";
import { formatSeconds, sleep } from "../../base/steps/wait.ts";
import type { Etcd } from "../../parts/etcd/client.ts";
import { isIn, isProtobuf, REGISTRY } from "../../parts/etcd/objects.ts";
import { podOf } from "../../parts/etcd/pods.ts";
import { isFleeting, isLeftAlone } from "./rules.ts";
import { describeKeys } from "./wording.ts";

const QUIET_MS = 400;

/** From a checkpoint of work in progress, controllers would do that work again after every rewind. */
export async function waitForRest(etcd: Etcd, waitMs: number, context: StepContext): Promise<void> {
  const deadline = performance.now() + waitMs;
  let { revision: since } = await etcd.list(REGISTRY, context);
  for (;;) {
    await sleep(QUIET_MS, context);
    const { revision, keys } = await etcd.list(REGISTRY, context);
    const lasting = keys.filter(
      (each) => !isFleeting(each) && !isLeftAlone(each.key) && !isIn("leases", each.key),
    );
    const busy = new Set(lasting.filter((each) => each.revision > since).map(({ key }) => key));
    const pods = lasting.map(({ key }) => key).filter((key) => isIn("pods", key));
    for await (const { key, value } of etcd.read(pods, context)) {
      const { isReady, hasEnded, isMirror, isTerminating } = podOf(value);
      if (isProtobuf(value) && !isMirror && !hasEnded && (isTerminating || !isReady)) busy.add(key);
    }
    if (busy.size === 0) return;
    const described = describeKeys([...busy]);
    if (performance.now() > deadline) {
      const message = `After ${formatSeconds(waitMs)}, these are still changing or not Ready: ${described}.`;
      context.emit({ type: "warning", message, remedy: "The checkpoint holds them as they are now." });
      return;
    }
    context.progress(described);
    since = revision;
  }
}
