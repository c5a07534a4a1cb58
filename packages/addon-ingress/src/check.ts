import type { AddonContext, Check, KubernetesApi } from "@kindred/core";
import { KEY, PUBLISHED_PATH, SEE_LOG, WHERE_PORTS_ARE } from "./names.ts";
import { type Pod, podOn, PODS_PATH, troubleOf } from "./pods.ts";
import { urlOf } from "./ports.ts";
import { openProbe, type Probe } from "./probe.ts";
import type { Settings } from "./settings.ts";
import { readStored } from "./stored.ts";
import { REPORT_PORT } from "./traefik/config.ts";

/** As the plugin in `traefik/controller` reports it. The message goes on from the Ingress's name. */
interface Problem {
  readonly ingress: string;
  readonly message: string;
  readonly remedy: string;
}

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
  return [traffic, ...(await checkIngresses(probe.api, pod, signal))];
}

async function checkIngresses(api: KubernetesApi, pod: Pod, signal: AbortSignal): Promise<Check[]> {
  if (!(await readStored(api, PUBLISHED_PATH, { signal }))) {
    const message = "Ingresses are not checked: the cluster has an earlier kindred's controller";
    return [{ id: KEY, status: "skipped", message }];
  }
  const path = `${PODS_PATH}/${pod.metadata.name}:${REPORT_PORT}/proxy/`;
  const problems = (await api.request({ path }, { signal })) as Problem[];
  return problems.map(({ ingress, message, remedy }) => ({
    id: KEY,
    status: "warning",
    message: `Ingress ${ingress} ${message}`,
    remedy,
  }));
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
    remedy: WHERE_PORTS_ARE,
  };
}
