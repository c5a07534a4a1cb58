import type { Cancel } from "../../base/cancel.ts";
import { KindredError, messageOf } from "../../base/errors.ts";
import { sleep } from "../../base/wait.ts";
import type { ApiRequest, KubernetesApi } from "../../contract/cluster.ts";
import { apiEndpoint, readAdminKubeconfig } from "../cluster/credentials.ts";
import type { Members } from "../cluster/members.ts";
import { parseAdminKubeconfig } from "../kubeconfig/admin.ts";
import { Applier, manifestOf } from "./apply.ts";
import { directTransport, type HttpReply, type Transport, tunnelTransport } from "./transport.ts";

const PING = "/livez/ping";
const TUNNEL_RETRY_MS = 2000;
const BALANCER_LAG_MS = 1000;
/** The server has done nothing, and asks to be tried again: it is busy, or its cache of that kind is not filled yet. */
const TOO_MANY_REQUESTS = 429;
const BUSY_RETRIES = 40;
const BUSY_RETRY_MS = 250;

interface Client extends KubernetesApi {
  /** As `apply`, for the objects of files. */
  readonly applyManifests: Applier["apply"];
}

export interface ClusterApi extends Client {
  /** Whether the last reply came through the published port. */
  isDirect(): boolean;
}

/** It does not wait for the API server: a request that finds none rejects with `API_UNREACHABLE`. */
export async function connectApi(
  members: Members,
  options: Cancel & { readonly kubeconfig?: string; readonly isStarting?: boolean },
): Promise<ClusterApi> {
  const kubeconfig = options.kubeconfig ?? (await readAdminKubeconfig(members.controlPlane, options));
  const credentials = parseAdminKubeconfig(kubeconfig);
  const endpoint = apiEndpoint(members);
  const direct = endpoint && directTransport(endpoint, credentials);
  const tunnel = tunnelTransport(members.controlPlane, credentials);
  let route: Transport | undefined;
  let nextTunnelTry = options.isStarting ? performance.now() + TUNNEL_RETRY_MS : 0;

  // A balancer admits a server only once it is healthy, which is seconds after its first answer.
  const awaitsHealth = options.isStarting && members.balancer;
  const probeTunnel = async (cancel: Cancel): Promise<void> => {
    const path = awaitsHealth ? "/healthz" : PING;
    const { status } = await tunnel({ method: "GET", path, headers: {} }, cancel);
    if (awaitsHealth && status !== 200) throw new Error("it is not healthy yet");
  };

  // The published port is preferred. The tunnel is settled on only once it has shown that the server
  // answers, and the port then still does not.
  const transport: Transport = async (request, cancel) => {
    if (route) return route(request, cancel);
    const probe = (port: Transport): Promise<Transport> =>
      port({ method: "GET", path: PING, headers: {} }, cancel).then(() => port);
    const tryTunnel = async (port: Transport, failure: unknown): Promise<Transport> => {
      // Callers poll a server that is starting, and each try costs it the CPU time of an exec.
      if (performance.now() < nextTunnelTry) throw failure;
      await probeTunnel(cancel).catch((error: unknown) => {
        nextTunnelTry = performance.now() + TUNNEL_RETRY_MS;
        throw error;
      });
      // A balancer takes a moment to notice that a server has come up.
      if (members.balancer) await sleep(BALANCER_LAG_MS, cancel);
      return probe(port).catch(() => tunnel);
    };
    const chosen = direct
      ? await probe(direct).catch((failure: unknown) => tryTunnel(direct, failure))
      : tunnel;
    route = chosen;
    return chosen(request, cancel);
  };
  return { ...apiOver(transport), isDirect: () => route !== undefined && route === direct };
}

/** A client for a cluster's API server at any address, with the credentials of its `kubeconfig()`. */
export function apiAt(
  endpoint: { readonly host: string; readonly port: number },
  { kubeconfig, userAgent }: { readonly kubeconfig: string; readonly userAgent?: string },
): KubernetesApi & Disposable {
  const transport = directTransport(endpoint, parseAdminKubeconfig(kubeconfig));
  return { ...apiOver(transport, userAgent), [Symbol.dispose]: transport[Symbol.dispose] };
}

function retryingWhileBusy(transport: Transport): Transport {
  return async (request, cancel) => {
    for (let retries = 0; ; retries++) {
      const reply = await transport(request, cancel);
      if (reply.status !== TOO_MANY_REQUESTS || retries === BUSY_RETRIES) return reply;
      await sleep(BUSY_RETRY_MS, cancel);
    }
  };
}

export function apiOver(transport: Transport, userAgent = "kindred"): Client {
  const send = retryingWhileBusy(transport);

  async function request(input: ApiRequest, options: Cancel = {}): Promise<unknown> {
    const { method = "GET", path } = input;
    const contentType = input.contentType ?? `application/${method === "PATCH" ? "merge-patch+" : ""}json`;
    const headers = { accept: "application/json, */*", "content-type": contentType, "user-agent": userAgent };
    const body =
      input.body instanceof Uint8Array
        ? Buffer.from(input.body).toString()
        : (JSON.stringify(input.body) as string | undefined);
    const reply = await send({ method, path, headers, body }, options).catch((cause: unknown) => {
      options.signal?.throwIfAborted();
      throw new KindredError("API_UNREACHABLE", `the API server does not answer: ${messageOf(cause)}`, {
        remedy: "If the cluster is stopped, start it with `kindred start cluster`.",
        cause,
      });
    });
    const content = parseBody(reply);
    if (reply.status < 300) return content;
    const code = { 404: "NOT_FOUND", 409: "CONFLICT" }[reply.status] ?? "API_ERROR";
    const reason = (content as { message?: string } | null)?.message ?? reply.body.trim();
    throw new KindredError(code, `${method} ${path} failed with status ${reply.status}: ${reason}`);
  }

  const applier = new Applier(request);
  return {
    request,
    apply: (objects, { signal } = {}) => applier.apply(objects.map(manifestOf), { signal }),
    applyManifests: (manifests, options) => applier.apply(manifests, options),
  };
}

/** Health and log endpoints answer in plain text. */
function parseBody({ body }: HttpReply): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return body;
  }
}
