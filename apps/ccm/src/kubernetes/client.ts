import { Agent, request as httpsRequest, type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { KindredError, type ApiRequest, type Cancel, type KubernetesApi } from "@kindred/core";
import type { KubeConfig } from "@kubernetes/client-node";
import { within } from "../control/time.ts";

export type Api = Pick<KubernetesApi, "request">;

export const STRATEGIC_MERGE = "application/strategic-merge-patch+json";
const REPLY_LIMIT_MS = 30_000;

/** The generated clients shake hands anew for each request, and cannot be cancelled. This does neither. */
export async function createApi(config: KubeConfig): Promise<Api & Disposable> {
  const tls: RequestOptions = {};
  await config.applyToHTTPSOptions(tls);
  const { ca, cert, key, servername } = tls;
  const agent = new Agent({ ca, cert, key, servername, keepAlive: true, maxSockets: 8 });
  const server = config.getCurrentCluster()?.server ?? "";

  async function request(input: ApiRequest, options: Cancel = {}): Promise<unknown> {
    const { method = "GET", path, body } = input;
    const type =
      input.contentType ?? (method === "PATCH" ? "application/merge-patch+json" : "application/json");
    const headers = { "content-type": type, "user-agent": "kindred-ccm" };
    const { status, reply } = await within(REPLY_LIMIT_MS, options.signal, (signal) =>
      exchange(server + path, { method, headers, agent, signal }, body),
    );
    if (status < 300) return JSON.parse(reply);
    const code = status === 404 ? "NOT_FOUND" : status === 409 ? "CONFLICT" : "API_ERROR";
    throw new KindredError(code, `${method} ${path}: ${status} ${reasonIn(reply)}`);
  }
  return { request, [Symbol.dispose]: () => agent.destroy() };
}

function exchange(
  url: string,
  options: RequestOptions,
  body: unknown,
): Promise<{ status: number; reply: string }> {
  return new Promise((resolve, reject) => {
    const outgoing = httpsRequest(url, options, (response) => {
      text(response).then((reply) => resolve({ status: response.statusCode ?? 500, reply }), reject);
    });
    outgoing.on("error", reject).end(body === undefined ? undefined : JSON.stringify(body));
  });
}

function reasonIn(reply: string): string {
  try {
    return (JSON.parse(reply) as { message?: string }).message ?? reply;
  } catch {
    return reply.trim();
  }
}
