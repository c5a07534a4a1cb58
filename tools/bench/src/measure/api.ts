import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { createSecureContext } from "node:tls";
import { parse } from "yaml";

export const DEFAULT_NAMESPACE = "/api/v1/namespaces/default";

/** Requests go out from this process on kept connections: a kubectl per poll would slow the cluster. */
export interface Api {
  /** Rejects with an `ApiError` unless the status is 2xx. */
  send(method: "GET" | "POST" | "PATCH" | "DELETE", path: string, body?: object): Promise<string>;
  get<T>(path: string): Promise<T>;
}

export class ApiError extends Error {
  readonly status: number;
  constructor(status: number, body: string) {
    super(`HTTP ${status} ${body.trim().slice(0, 400)}`);
    this.status = status;
  }
}

interface Kubeconfig {
  readonly clusters: [{ cluster: { server: string; "certificate-authority-data": string } }];
  readonly users: [{ user: { "client-certificate-data": string; "client-key-data": string } }];
}

/** The file must hold one cluster. */
export function connect(kubeconfig: string): Api {
  const { clusters, users } = parse(readFileSync(kubeconfig, "utf8")) as Kubeconfig;
  const [{ cluster }, { user }] = [clusters[0], users[0]];
  const secureContext = createSecureContext({
    ca: Buffer.from(cluster["certificate-authority-data"], "base64"),
    cert: Buffer.from(user["client-certificate-data"], "base64"),
    key: Buffer.from(user["client-key-data"], "base64"),
  });
  const agent = new Agent({ keepAlive: true, secureContext });

  const send: Api["send"] = async (method, path, body) => {
    const headers = { "content-type": `application/${method === "PATCH" ? "merge-patch+json" : "json"}` };
    const signal = AbortSignal.timeout(30_000);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(cluster.server + path, { method, headers, agent, signal }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
    const [status, reply] = [response.statusCode ?? 0, await text(response)];
    if (status < 200 || status > 299) throw new ApiError(status, reply);
    return reply;
  };
  return { send, get: async <T>(path: string) => JSON.parse(await send("GET", path)) as T };
}
