import { type AddonContext, KindredError } from "@kindred/core";
import { poll, within } from "@kindred/core/addon";
import { once } from "node:events";
import { connect } from "node:net";
import { urlToHttpOptions } from "node:url";
import { parse } from "yaml";
import { WHERE_PORTS_ARE } from "./names.ts";
import { podOn, troubleOf } from "./pods.ts";
import { urlOf } from "./ports.ts";
import { openProbe, type Probe } from "./probe.ts";
import type { Settings } from "./settings.ts";

const POLL_MS = 50;
/** How long to ask only from the host. Asking from the node costs an exec. */
const ROUND_MS = 1000;
const FORWARDING_LIMIT_MS = 30_000;
/** After a start, one restart is that of the node itself. */
const RESTARTS_TOLERATED = 1;

/** Traefik's own ping answers before it has read any route, so this waits until requests pass through routes. */
export async function untilServing(context: AddonContext<Settings>): Promise<void> {
  const { settings, signal } = context;
  const probe = await openProbe(context);
  let restartsAtFirst: number | undefined;

  const isServing = async (): Promise<boolean> => {
    if (probe.isLocal && (await reachesHost(probe, signal))) return true;
    if (await probe.passesFromNode(signal)) {
      if (probe.isLocal) await untilForwarded(context, probe);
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

/** The ingress works in the cluster. An engine in a virtual machine may open its ports on the host later. */
async function untilForwarded(context: AddonContext<Settings>, probe: Probe): Promise<void> {
  const { cluster, signal, emit } = context;
  if (await reachesHost(probe, signal)) return;
  const message = `ingress works in the cluster, but ${urlOf("http", probe.ports)} does not reach it from here`;
  if (probe.node.name !== `${cluster.name}-control-plane` || !(await seesPublishedPorts(context))) {
    emit({ type: "warning", message: `The ${message}.`, remedy: WHERE_PORTS_ARE });
  } else if (!(await reachesHost(probe, signal, FORWARDING_LIMIT_MS))) {
    throw new KindredError("INGRESS_FAILED", `the ${message}`, {
      remedy: "Another program may hold the port. Stop it, or give other ports, as in --ingress=9080:9443.",
    });
  }
}

/** In a container that has only the engine's socket, no published port answers, and the API server's tells of that. */
async function seesPublishedPorts({ cluster, signal }: AddonContext<Settings>): Promise<boolean> {
  const { clusters } = parse(await cluster.kubeconfig({ signal })) as {
    clusters: [{ cluster: { server: string } }];
  };
  const { hostname, port } = urlToHttpOptions(new URL(clusters[0].cluster.server));
  const socket = connect({ host: hostname ?? "", port: Number(port) });
  return once(socket, "connect", { signal: AbortSignal.timeout(ROUND_MS) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function reachesHost(probe: Probe, signal: AbortSignal, limitMs = ROUND_MS): Promise<boolean> {
  const ask = (signal: AbortSignal): Promise<boolean> =>
    poll(() => probe.passesFromHost(signal), { signal, intervalMs: POLL_MS });
  return (await within(limitMs, ask, { signal })) ?? false;
}
