import { type AddonContext, KindredError } from "@kindred/core";
import { poll, within } from "@kindred/core/addon";
import { podOn, troubleOf } from "./pods.ts";
import { urlOf } from "./ports.ts";
import { openProbe, type Probe } from "./probe.ts";
import type { Settings } from "./settings.ts";

const POLL_MS = 50;
/** How long to ask only from the host. Asking from the node costs an exec. */
const ROUND_MS = 1000;
/** After a start, one restart is that of the node itself. */
const RESTARTS_TOLERATED = 1;

/** Traefik's own ping answers before it has read any route, so this waits until requests pass through routes. */
export async function untilServing(context: AddonContext<Settings>): Promise<void> {
  const { settings, signal, emit } = context;
  const probe = await openProbe(context);
  let restartsAtFirst: number | undefined;

  const isServing = async (): Promise<boolean> => {
    if (probe.isLocal && (await reachesHost(probe, signal))) return true;
    if (await probe.passesFromNode(signal)) {
      if (probe.isLocal && !(await reachesHost(probe, signal))) {
        emit({
          type: "warning",
          message: `The ingress works in the cluster, but ${urlOf("http", probe.ports)} does not reach it from here.`,
          remedy:
            "Its ports are on the loopback of the engine's machine, and lead to the first control plane.",
        });
      }
      return true;
    }
    const pod = await podOn(probe.api, probe.node, { signal });
    const restarts = pod?.status.containerStatuses?.[0]?.restartCount;
    restartsAtFirst ??= restarts;
    const trouble = troubleOf(pod);
    if (trouble !== undefined && (restarts ?? 0) - (restartsAtFirst ?? 0) > RESTARTS_TOLERATED) {
      throw new KindredError("INGRESS_FAILED", `the ingress controller keeps failing; ${trouble}`, {
        remedy: `Check that ${settings.image} is an image of Traefik 3.7.`,
      });
    }
    return false;
  };
  await poll(isServing, { signal, intervalMs: probe.isLocal ? 0 : ROUND_MS / 4 });
}

async function reachesHost(probe: Probe, signal: AbortSignal): Promise<boolean> {
  const ask = (signal: AbortSignal): Promise<boolean> =>
    poll(() => probe.passesFromHost(signal), { signal, intervalMs: POLL_MS });
  return (await within(ROUND_MS, ask, { signal })) ?? false;
}
