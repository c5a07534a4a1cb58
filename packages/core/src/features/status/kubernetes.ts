// The parts of a status that ask the API server.
import { withChildSignal } from "../../base/concurrency.ts";
import { messageOf } from "../../base/errors.ts";
import type { AddonEndpoint } from "../../contract/addon.ts";
import type { ClusterRecord, KubernetesApi } from "../../contract/cluster.ts";
import type { Check } from "../../contract/operations.ts";
import { isApiOnly } from "../../kernel/cluster/api-only.ts";
import { apiEndpoint, readAdminKubeconfig, serverUrl } from "../../kernel/cluster/credentials.ts";
import { canServeApi, type Members } from "../../kernel/cluster/members.ts";
import { readRecord } from "../../kernel/cluster/record.ts";
import { contextForAddon } from "../../kernel/context/addons.ts";
import type { Context } from "../../kernel/context/context.ts";
import { forwardsPorts, knock, portFailure } from "../../kernel/host/port-forwarding.ts";
import { type ClusterApi, connectApi } from "../../kernel/kubernetes/api.ts";
import { findNode, reportsReady } from "../../kernel/kubernetes/nodes.ts";
import { getObject, listObjects } from "../../kernel/kubernetes/objects.ts";
import { dnsAnswering } from "../../kernel/kubernetes/readiness.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { apiPort } from "../../kernel/provision/confirm-ports.ts";
import { activeAddons } from "../../plan/addons.ts";
import { noteStuckWorkloads } from "./notes/workloads.ts";
import { askInTime } from "./time-limit.ts";

/** Of the pods that have failed to pull, only the latest are looked up. */
const MOST_PODS = 5;

interface Findings {
  readonly checks: readonly Check[];
  readonly endpoints?: readonly AddonEndpoint[];
}

export interface KubernetesFindings extends Findings {
  /** It has an entry for each node that the API could be asked about. */
  readonly ready?: ReadonlyMap<string, boolean>;
  readonly record?: ClusterRecord | undefined;
}

interface Connection {
  readonly api: ClusterApi;
  readonly record: ClusterRecord | undefined;
  readonly controlPlane: NodeHandle;
}

export async function lookAtKubernetes(context: Context, members: Members): Promise<KubernetesFindings> {
  if (!canServeApi(members.containers)) return { checks: [apiDown(context, members, "")] };
  const reply = await askInTime(context, (context) => connect(context, members));
  if ("failure" in reply) {
    const reason = firstLine(reply.failure).replace(/^the API server does not answer: /, "");
    return { checks: [apiDown(context, members, `: ${reason}`)] };
  }

  const { api, record } = reply.answer;
  const ready = new Map<string, boolean>();
  const noteReadiness = async (node: NodeHandle): Promise<void> => {
    const found = await askInTime(context, (context) => findNode(api, node, context));
    if ("answer" in found) ready.set(node.name, found.answer !== undefined && reportsReady(found.answer));
  };
  const [, dns, pulls, notes, addons] = await Promise.all([
    isApiOnly(record) ? undefined : Promise.all(members.nodes.map(noteReadiness)),
    checkDns(context, reply.answer),
    checkPulls(context, api),
    // Objects that nothing serves are what a cluster with no Node is for.
    isApiOnly(record) ? [] : noteStuckWorkloads(context, { api, members, record }),
    record ? lookAtAddons(context, api, record) : [],
  ]);
  const route = await checkRoute(context, members, api);
  return {
    checks: [route, dns, ...pulls, ...addons.flatMap(({ checks }) => checks), ...notes],
    endpoints: addons.flatMap(({ endpoints = [] }) => endpoints),
    ready,
    record,
  };
}

/** Connects through whichever control plane answers first, since another may hang. */
function connect(context: Context, members: Members): Promise<Connection> {
  return withChildSignal(context, async (others) => {
    const { signal } = others;
    const tries = members.controlPlanes
      .filter(({ running }) => running)
      .map(async (controlPlane) => {
        const [kubeconfig, record] = await Promise.all([
          readAdminKubeconfig(controlPlane, { signal }),
          readRecord(controlPlane, { signal }),
        ]);
        const api = await connectApi({ ...members, controlPlane }, { signal, kubeconfig });
        await api.request({ path: "/readyz" }, { signal });
        return { api, record, controlPlane };
      });
    try {
      return await Promise.any(tries);
    } catch (error) {
      throw (error as AggregateError).errors[0];
    } finally {
      others.abort();
    }
  });
}

function apiDown({ cluster }: Context, { containers }: Members, reason: string): Check {
  const verbs = containers.every(({ running }) => running) ? ["stop", "start"] : ["start"];
  const remedy = verbs.map((verb) => `kindred ${verb} cluster --name ${cluster.name}`).join("\n");
  return { id: "api", status: "failed", message: `The API server does not answer${reason}`, remedy };
}

/** Tells whether kubectl can reach the API server, which kindred may have reached through a tunnel. */
async function checkRoute(context: Context, members: Members, api: ClusterApi): Promise<Check> {
  const endpoint = apiEndpoint(members);
  const at = endpoint ? ` at ${serverUrl(endpoint)}` : "";
  if (api.isDirect()) return { id: "api", status: "ok", message: `The API server answers${at}` };
  const port = apiPort(members);
  if (port && forwardsPorts(await context.provider.info(context)) && (await knock(port))) {
    const { message, remedy = "" } = portFailure(port, "another-program");
    return { id: "api", status: "failed", message, remedy };
  }
  const remedy = "If the engine is on another machine, forward that port.";
  return { id: "api", status: "warning", message: `The API server runs, but is out of reach${at}`, remedy };
}

async function checkDns(context: Context, { api, controlPlane }: Connection): Promise<Check> {
  const id = "dns";
  const reply = await askInTime(context, async ({ signal }) => {
    const service = { resource: "services", namespace: "kube-system", name: "kube-dns" } as const;
    if (!(await getObject(api, service, { signal }))) return "absent";
    const stillAwaited = dnsAnswering(api, [controlPlane]);
    // Like any client it asks again, since one datagram may be lost or late.
    return (await stillAwaited(signal)) && (await stillAwaited(signal)) ? "silent" : "answers";
  });
  const state = "answer" in reply ? reply.answer : "silent";
  if (state === "absent") return { id, status: "skipped", message: "The cluster has no DNS Service" };
  if (state === "answers") return { id, status: "ok", message: "DNS answers" };
  const remedy = `kubectl --context kind-${context.cluster.name} -n kube-system rollout restart deployment coredns`;
  return { id, status: "failed", message: "DNS does not answer", remedy };
}

/** Warns if a pod is waiting for an image from a registry whose CA its node does not know. */
async function checkPulls(context: Context, api: KubernetesApi): Promise<Check[]> {
  const reply = await askInTime(context, async (context) => {
    // A pod's own status loses the cause while it backs off, but its events keep it.
    const fieldSelector = "reason=Failed,involvedObject.kind=Pod";
    const events = await listObjects(
      api,
      { resource: "events", fieldSelector, resourceVersion: "0" },
      context,
    );
    const untrusted = events.filter(({ message }) => message?.includes("signed by unknown authority"));
    for (const { involvedObject, message = "" } of untrusted.slice(-MOST_PODS)) {
      const { namespace, name, uid } = involvedObject;
      const pod = await getObject(api, { resource: "pods", namespace, name }, context);
      if (pod?.metadata.uid === uid && pod.status?.phase === "Pending")
        return `Pod ${namespace}/${name} cannot pull ${/image "([^"]+)"/.exec(message)?.[1] ?? "its image"}`;
    }
    return undefined;
  });
  if ("failure" in reply || reply.answer === undefined) return [];
  const message = `${reply.answer}: the registry's certificate is signed by an unknown authority`;
  const remedy =
    "List that authority's certificate under caCertificates, and run `kindred update cluster --config FILE`.";
  return [{ id: "pulls", status: "warning", message, remedy }];
}

function lookAtAddons(context: Context, api: KubernetesApi, record: ClusterRecord): Promise<Findings[]> {
  // Each addon would otherwise read the credentials and the record anew.
  const cluster = {
    ...context.cluster,
    api: () => Promise.resolve(api),
    config: () => Promise.resolve(record.config),
  };
  const active = activeAddons(context.scope.addons, record.config);
  const lookAt = async (id: string): Promise<Findings> => {
    const found = active.find(({ addon }) => addon.key === id);
    if (!found)
      return { checks: [{ id, status: "skipped", message: "Not checked, as the addon is not installed" }] };
    const reply = await askInTime(context, async (context) => {
      const given = { ...contextForAddon(context, record, found), cluster };
      const [checks = [], endpoints = []] = await Promise.all([
        found.addon.check?.(given),
        found.addon.endpoints?.(given),
      ]);
      return { checks, endpoints };
    });
    if ("answer" in reply) return reply.answer;
    const message = `The addon could not be checked: ${firstLine(reply.failure)}`;
    return { checks: [{ id, status: "failed", message }] };
  };
  return Promise.all(Object.keys(record.config.extensions.addons).map(lookAt));
}

function firstLine(error: unknown): string {
  return messageOf(error).split("\n")[0] ?? "";
}
