import { messageOf } from "../../base/errors.ts";
import { withChildSignal } from "../../base/concurrency.ts";
import type { AddonEndpoint } from "../../contract/addon.ts";
import type { ClusterRecord, KubernetesApi } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { Check } from "../../contract/operations.ts";
import { addonContext, type HookScope } from "../../kernel/context/addons.ts";
import { apiEndpoint, readAdminKubeconfig, serverUrl } from "../../kernel/cluster/credentials.ts";
import { canServeApi, type Members } from "../../kernel/cluster/members.ts";
import { readRecord } from "../../kernel/cluster/record.ts";
import { forwardsPorts, knock, portFailure } from "../../kernel/host/port-forwarding.ts";
import { type ClusterApi, connectApi } from "../../kernel/kubernetes/api.ts";
import { findNode, readObject, reportsReady } from "../../kernel/kubernetes/nodes.ts";
import { DNS_SERVICE, dnsAnswering } from "../../kernel/kubernetes/readiness.ts";
import type { NodeHandle } from "../../kernel/node/handle.ts";
import { activeAddons } from "../../plan/addons.ts";
import { apiPort } from "../../kernel/provision/confirm-ports.ts";
import type { Patience } from "./patience.ts";
import { checkPulls } from "./pulls.ts";

type Inspection = Omit<HookScope, "record">;

interface Findings {
  readonly checks: readonly Check[];
  readonly endpoints: readonly AddonEndpoint[];
}

interface Connection {
  readonly api: ClusterApi;
  readonly record: ClusterRecord | undefined;
  readonly controlPlane: NodeHandle;
}

/** Asks the API, DNS and the addons. `ready` has an entry for each node that the API could be asked about. */
export async function lookAtKubernetes(
  inspection: Inspection,
  members: Members,
  patience: Patience,
): Promise<
  Findings & { readonly ready: ReadonlyMap<string, boolean>; readonly config?: Config | undefined }
> {
  const named = `--name ${inspection.cluster.name}`;
  const isServed = canServeApi(members.containers);
  const reply = isServed ? await patience.ask((signal) => connect(members, signal)) : undefined;
  if (!reply || "failure" in reply) {
    const reason = reply
      ? `: ${firstLine(reply.failure).replace(/^the API server does not answer: /, "")}`
      : "";
    const isWhole = members.containers.every(({ running }) => running);
    const remedy = `${isWhole ? `kindred stop cluster ${named}\n` : ""}kindred start cluster ${named}`;
    const check = {
      id: "api",
      status: "failed",
      message: `The API server does not answer${reason}`,
      remedy,
    } as const;
    return { checks: [check], endpoints: [], ready: new Map() };
  }

  const { api, record } = reply.answer;
  const readiness = members.nodes.map(async (node) => {
    const found = await patience.ask((signal) => findNode(api, node, { signal }));
    return "answer" in found
      ? [[node.name, found.answer !== undefined && reportsReady(found.answer)] as const]
      : [];
  });
  const [ready, dns, pulls, addons] = await Promise.all([
    Promise.all(readiness),
    checkDns(inspection.cluster.name, reply.answer, patience),
    checkPulls(api, patience),
    record && lookAtAddons({ ...inspection, record }, api, patience),
  ]);
  return {
    checks: [await checkRoute(inspection, members, api), dns, ...pulls, ...(addons?.checks ?? [])],
    endpoints: addons?.endpoints ?? [],
    ready: new Map(ready.flat()),
    config: record?.config,
  };
}

/** Through whichever control plane answers first, since another may hang. */
function connect(members: Members, signal: AbortSignal): Promise<Connection> {
  return withChildSignal({ signal }, async (others) => {
    const options = { signal: others.signal };
    const tries = members.controlPlanes
      .filter(({ running }) => running)
      .map(async (controlPlane) => {
        const [kubeconfig, record] = await Promise.all([
          readAdminKubeconfig(controlPlane, options),
          readRecord(controlPlane, options),
        ]);
        const api = await connectApi({ ...members, controlPlane }, { ...options, kubeconfig });
        await api.request({ path: "/readyz" }, options);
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

async function checkRoute(inspection: Inspection, members: Members, api: ClusterApi): Promise<Check> {
  const endpoint = apiEndpoint(members);
  const at = endpoint ? ` at ${serverUrl(endpoint)}` : "";
  if (api.isDirect()) return { id: "api", status: "ok", message: `The API server answers${at}` };
  const port = apiPort(members);
  if (port && forwardsPorts(await inspection.provider.info(inspection)) && (await knock(port))) {
    const { message, remedy = "" } = portFailure(port, "another-program");
    return { id: "api", status: "failed", message, remedy };
  }
  const remedy = "If the engine is on another machine, forward that port.";
  return { id: "api", status: "warning", message: `The API server runs, but is out of reach${at}`, remedy };
}

async function checkDns(
  cluster: string,
  { api, controlPlane }: Connection,
  patience: Patience,
): Promise<Check> {
  const id = "dns";
  const reply = await patience.ask(async (signal) => {
    if (!(await readObject(api, DNS_SERVICE, { signal }))) return false;
    const ask = dnsAnswering(api, [controlPlane]);
    // Like any client it asks again, since one datagram may be lost or late.
    return (await ask(signal)) && ask(signal);
  });
  const pending = "answer" in reply ? reply.answer : "an answer";
  if (pending === false) return { id, status: "skipped", message: "The cluster has no DNS Service" };
  if (pending === undefined) return { id, status: "ok", message: "DNS answers" };
  const remedy = `kubectl --context kind-${cluster} -n kube-system rollout restart deployment coredns`;
  return { id, status: "failed", message: "DNS does not answer", remedy };
}

async function lookAtAddons(hookScope: HookScope, api: KubernetesApi, patience: Patience): Promise<Findings> {
  const { scope, record } = hookScope;
  // Each addon would otherwise read the credentials anew.
  const cluster = {
    ...hookScope.cluster,
    api: () => Promise.resolve(api),
    config: () => Promise.resolve(record.config),
  };
  const active = activeAddons(scope.addons, record.config);
  const look = async (key: string): Promise<Findings> => {
    const found = active.find(({ addon }) => addon.key === key);
    const only = (status: Check["status"], message: string): Findings => ({
      checks: [{ id: key, status, message }],
      endpoints: [],
    });
    if (!found) return only("skipped", "Not checked, as the addon is not installed");
    const reply = await patience.ask(async (signal) => {
      const context = addonContext(found, { ...hookScope, cluster, signal });
      const [checks = [], endpoints = []] = await Promise.all([
        found.addon.check?.(context),
        found.addon.endpoints?.(context),
      ]);
      return { checks, endpoints };
    });
    return "answer" in reply
      ? reply.answer
      : only("failed", `The addon could not be checked: ${firstLine(reply.failure)}`);
  };
  const findings = await Promise.all(Object.keys(record.config.extensions.addons).map(look));
  return {
    checks: findings.flatMap(({ checks }) => checks),
    endpoints: findings.flatMap(({ endpoints }) => endpoints),
  };
}

function firstLine(error: unknown): string {
  return messageOf(error).split("\n")[0] ?? "";
}
