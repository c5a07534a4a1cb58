import { request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { KindredError, messageOf, type Bytes, type Cancel } from "@kindred/core/provider";
import * as z from "zod/mini";
import type { ErrorTexts } from "../dialect/error-texts.ts";
import { engineFailure, START_ENGINE } from "../dialect/failures.ts";
import { parseJson } from "../dialect/json.ts";
import { withoutCredentials } from "../dialect/secrets.ts";
import { feed } from "../streams.ts";

export interface ApiRequest extends Cancel {
  readonly query?: Readonly<Record<string, string | readonly string[] | undefined>>;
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
  /** The parsed answer, or `undefined` for an empty one. */
  json(method: Method, path: string, request: ApiRequest): Promise<unknown>;
  bytes(method: Method, path: string, request: ApiRequest): Bytes;
  /** Posts, and takes over the connection. The caller must destroy it. */
  hijack(path: string, request: ApiRequest): Promise<Socket>;
}

/**
 * The API at a `unix://` or `tcp://` address. Nothing connects until it is called.
 * `errorTexts` are the words in which its failures differ from docker's.
 */
export function engineApi(address: string, errorTexts?: ErrorTexts): EngineApi {
  const target = parseAddress(address);

  function send(
    method: Method,
    path: string,
    request: ApiRequest,
    upgrade = false,
  ): Promise<IncomingMessage> {
    const { signal, body, archive } = request;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const outgoing = httpRequest({
        ...target,
        method,
        path: path + queryText(request.query),
        signal,
        agent: false,
        headers: {
          // Given a name, Node.js spends milliseconds on making sure that it is no IPv6 address.
          Host: "127.0.0.1",
          "Content-Type": archive ? "application/x-tar" : "application/json",
          // An engine that refuses an archive then reads on, instead of cutting off its own answer.
          ...(archive && { Connection: "keep-alive" }),
          ...(upgrade && { Connection: "Upgrade", Upgrade: "tcp" }),
        },
      });
      outgoing.on("error", (error) =>
        reject(signal?.aborted ? (signal.reason as Error) : unreachable(address, error)),
      );
      outgoing.on("upgrade", (response, socket, head) => {
        socket.unshift(head);
        resolve(response);
      });
      outgoing.on("response", (response) => {
        response.on("close", () => outgoing.destroy());
        if ((response.statusCode ?? 0) < 400) resolve(response);
        else refusal(`${method} ${path}`, response, errorTexts).then(reject, reject);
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
    bytes,
    async json(method, path, request) {
      const answer = await text(bytes(method, path, request));
      return answer.trim() === "" ? undefined : parseJson(answer);
    },
    async hijack(path, request) {
      const response = await send("POST", path, request, true);
      if (response.statusCode === 101) return response.socket;
      response.destroy();
      throw new KindredError("ENGINE_ERROR", `${address} did not upgrade the connection for ${path}`, {
        remedy: "If a proxy stands in front of the engine, let it pass on upgrades.",
      });
    },
  };
}

function parseAddress(address: string): RequestOptions {
  if (address.startsWith("unix:")) return { socketPath: address.replace(/^unix:(\/\/)?/, "") };
  if (/^(tcp|http):\/\//.test(address) && URL.canParse(address)) {
    const { hostname, port } = new URL(address.replace(/^http:/, "tcp:"));
    return { host: hostname.replace(/^\[|\]$/g, ""), port: port || 2375 };
  }
  throw new KindredError(
    "ENGINE_UNAVAILABLE",
    `${withoutCredentials(address)} is not a unix:// or tcp:// address`,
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
