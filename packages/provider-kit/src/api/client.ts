import { request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import type { ConnectionOptions } from "node:tls";
import { KindredError, messageOf, type Bytes, type Cancel } from "@kindred/core/provider";
import * as z from "zod/mini";
import { remembered } from "../cancellation.ts";
import type { ErrorTexts } from "../dialect/error-texts.ts";
import { engineFailure, START_ENGINE } from "../dialect/failures.ts";
import { parseJson } from "../dialect/json.ts";
import { withoutCredentials } from "../dialect/secrets.ts";
import { feed } from "../streams.ts";
import { pipeConnector } from "./named-pipe.ts";

export interface ApiRequest extends Cancel {
  readonly query?: Readonly<Record<string, string | readonly string[] | undefined>>;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Sent as JSON. */
  readonly body?: unknown;
  /** Sent as a tar archive. */
  readonly archive?: Bytes;
}

export type Method = "GET" | "POST" | "PUT" | "DELETE";

/** An engine's HTTP API. Its failures carry the contract's error codes. */
export interface EngineApi {
  readonly address: string;
  readonly errorTexts?: ErrorTexts | undefined;
  /** Asks whether the engine is there, and resolves with what it calls itself, such as `Docker/28.5.2 (linux)`. */
  greet(options: Cancel): Promise<string | undefined>;
  /** The parsed answer, or `undefined` for an empty one. */
  json(method: Method, path: string, request: ApiRequest): Promise<unknown>;
  bytes(method: Method, path: string, request: ApiRequest): Bytes;
  /** Posts, and takes over the connection. The caller must destroy it. */
  hijack(path: string, request: ApiRequest): Promise<Socket>;
}

/** Calls ask for version 1.N of the API: the engine's own, but none newer than this. */
const NEWEST_MINOR_VERSION = 51;

/**
 * The API at a `unix://`, `npipe://` or `tcp://` address. Nothing connects until it is called.
 * `errorTexts` are the words in which its failures differ from docker's. With `tls`, a TCP connection is secured.
 */
export function engineApi(address: string, errorTexts?: ErrorTexts, tls?: ConnectionOptions): EngineApi {
  const target = parseAddress(address, tls);
  const connectPipe = address.startsWith("npipe:") ? pipeConnector(target.socketPath ?? "") : undefined;
  let versionPrefix: string | undefined;

  async function greet({ signal }: Cancel): Promise<string | undefined> {
    const { headers } = (await exchange("GET", "/_ping", { signal })).destroy();
    const minor = /^1\.(\d+)$/.exec(String(headers["api-version"]))?.[1];
    versionPrefix = minor === undefined ? "" : `/v1.${Math.min(Number(minor), NEWEST_MINOR_VERSION)}`;
    return headers.server?.toString();
  }
  const negotiate = remembered(greet);

  /** A path that names a version keeps it. */
  async function send(method: Method, path: string, request: ApiRequest): Promise<IncomingMessage> {
    if (versionPrefix === undefined) await negotiate(request);
    const response = await exchange(
      method,
      (/^\/v\d/.test(path) ? "" : (versionPrefix ?? "")) + path,
      request,
    );
    if ((response.statusCode ?? 0) < 400) return response;
    throw await refusal(`${method} ${path}`, response, errorTexts);
  }

  async function exchange(method: Method, path: string, request: ApiRequest): Promise<IncomingMessage> {
    const { signal, body, archive } = request;
    // Loading TLS takes milliseconds, which most commands can do without.
    const start = "protocol" in target ? (await import("node:https")).request : httpRequest;
    const failure = (error: Error): Error =>
      signal?.aborted ? (signal.reason as Error) : unreachable(address, error);
    const pipe = await connectPipe?.({ signal }).catch((error: unknown) =>
      Promise.reject(failure(error as Error)),
    );
    return new Promise((resolve, reject) => {
      if (signal?.aborted) pipe?.destroy();
      signal?.throwIfAborted();
      const outgoing = start({
        ...target,
        method,
        path: path + queryText(request.query),
        signal,
        ...(pipe ? { createConnection: () => pipe } : { agent: false }),
        headers: {
          // Given a name, Node.js spends milliseconds on making sure that it is no IPv6 address.
          ...(target.socketPath && { Host: "127.0.0.1" }),
          "Content-Type": archive ? "application/x-tar" : "application/json",
          // An engine that refuses an archive then reads on, instead of cutting off its own answer.
          ...(archive && { Connection: "keep-alive" }),
          ...request.headers,
        },
      });
      outgoing.on("error", (error) => reject(failure(error)));
      outgoing.on("upgrade", (response, socket, head) => {
        socket.unshift(head);
        resolve(response);
      });
      outgoing.on("response", (response) => {
        response.on("close", () => {
          outgoing.destroy();
          // With no agent, nothing else closes a connection that was kept alive.
          pipe?.destroy();
        });
        resolve(response);
      });
      if (!archive) outgoing.end(body === undefined ? undefined : JSON.stringify(body));
      else {
        feed(archive, outgoing).catch((error: unknown) => {
          reject(error instanceof Error ? error : new Error(String(error)));
          outgoing.destroy();
        });
      }
    });
  }

  async function* bytes(method: Method, path: string, request: ApiRequest): AsyncGenerator<Uint8Array> {
    const response = await send(method, path, request);
    try {
      yield* response as Bytes;
    } catch (error) {
      request.signal?.throwIfAborted();
      throw new KindredError("ENGINE_ERROR", `The engine broke off its answer to ${method} ${path}`, {
        cause: error,
      });
    }
    request.signal?.throwIfAborted();
  }

  return {
    address,
    errorTexts,
    greet,
    bytes,
    async json(method, path, request) {
      const answer = await text(bytes(method, path, request));
      return answer.trim() === "" ? undefined : parseJson(answer);
    },
    async hijack(path, request) {
      const headers = { Connection: "Upgrade", Upgrade: "tcp" };
      const response = await send("POST", path, { ...request, headers });
      if (response.statusCode === 101) return response.socket;
      response.destroy();
      throw new KindredError("ENGINE_ERROR", `${address} did not upgrade the connection for ${path}`, {
        remedy: "If a proxy stands in front of the engine, let it pass on upgrades.",
      });
    },
  };
}

function parseAddress(address: string, tls: ConnectionOptions | undefined): RequestOptions {
  if (address.startsWith("unix:")) return { socketPath: address.replace(/^unix:(\/\/)?/, "") };
  if (address.startsWith("npipe://"))
    return { socketPath: address.slice("npipe://".length).replaceAll("/", "\\") };
  if (/^(tcp|http):\/\//.test(address) && URL.canParse(address)) {
    const { hostname, port } = new URL(address.replace(/^http:/, "tcp:"));
    const host = hostname.replace(/^\[|\]$/g, "");
    return tls ? { ...tls, protocol: "https:", host, port: port || 2376 } : { host, port: port || 2375 };
  }
  throw new KindredError(
    "ENGINE_UNAVAILABLE",
    `${withoutCredentials(address)} is not a unix://, npipe:// or tcp:// address`,
  );
}

function queryText(query: ApiRequest["query"] = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [name, value]),
  );
  return pairs.length === 0 ? "" : `?${new URLSearchParams(pairs).toString()}`;
}

function unreachable(address: string, error: NodeJS.ErrnoException): KindredError {
  const reasons: Record<string, string> = {
    ENOENT: "does not exist",
    EACCES: "is closed to your user",
    EPERM: "is closed to your user",
    ECONNREFUSED: "refuses connections",
  };
  const reason = reasons[error.code ?? ""] ?? `does not answer (${messageOf(error)})`;
  return new KindredError("ENGINE_UNAVAILABLE", `${withoutCredentials(address)} ${reason}`, {
    remedy: START_ENGINE,
    cause: error,
  });
}

const Complaint = z.object({ message: z.string() });

function messageIn(body: string): string | undefined {
  try {
    return Complaint.parse(JSON.parse(body)).message;
  } catch {
    return undefined;
  }
}

async function refusal(action: string, response: IncomingMessage, texts?: ErrorTexts): Promise<KindredError> {
  const body = await text(response);
  const message = messageIn(body) ?? body;
  const failure = engineFailure(action, message || `status ${response.statusCode ?? "unknown"}`, texts);
  const isMissing = failure.code === "ENGINE_ERROR" && response.statusCode === 404;
  return isMissing ? new KindredError("NOT_FOUND", failure.message) : failure;
}
