import type { AddonContext, Check } from "@kindred/core";
import { KEY, SEE_LOG } from "../names.ts";
import { podOn, troubleOf } from "../pods.ts";
import { urlOf } from "../ports.ts";
import { openProbe, type Probe } from "../probe.ts";
import type { Settings } from "../settings.ts";
import { diagnose } from "./diagnose.ts";
import { gatherFacts } from "./facts.ts";

export async function check(context: AddonContext<Settings>): Promise<Check[]> {
  const { signal } = context;
  const probe = await openProbe(context);
  const pod = await podOn(probe.api, probe.node, { signal });
  const trouble = troubleOf(pod);
  if (!pod || trouble !== undefined) {
    const message = `The ingress controller does not run; ${trouble ?? ""}`;
    return [{ id: KEY, status: "failed", message, remedy: `Allow a new cluster a few seconds. ${SEE_LOG}` }];
  }
  const traffic = await checkTraffic(probe, signal);
  if (traffic.status === "failed") return [traffic];
  const problems = diagnose(await gatherFacts(probe.api, pod, { signal }));
  return [traffic, ...problems.map((problem): Check => ({ id: KEY, status: "warning", ...problem }))];
}

async function checkTraffic(probe: Probe, signal: AbortSignal): Promise<Check> {
  const url = urlOf("http", probe.ports);
  const routes = probe.kinds.map((kind) => (kind === "Ingress" ? "Ingresses" : `${kind}s`)).join(" and ");
  if (probe.isLocal && (await probe.passesFromHost(signal)))
    return { id: KEY, status: "ok", message: `${routes} are served at ${url}` };
  if (!(await probe.passesFromNode(signal))) {
    const message = "The ingress controller runs, but a request does not pass through it";
    return { id: KEY, status: "failed", message, remedy: `Allow a new cluster a few seconds. ${SEE_LOG}` };
  }
  if (!probe.isLocal)
    return { id: KEY, status: "ok", message: `${routes} are served on the engine's machine` };
  return {
    id: KEY,
    status: "warning",
    message: `${routes} are served in the cluster, but ${url} does not reach them from here`,
    remedy: "The ports are on the loopback of the engine's machine, and lead to the first control plane.",
  };
}
