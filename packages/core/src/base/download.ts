import { unescape } from "node:querystring";
import { buffer } from "node:stream/consumers";
import type { Cancel } from "./cancel.ts";
import type { Environment } from "./environment.ts";
import { KindredError, messageOf } from "./errors.ts";

const SILENCE_LIMIT_MS = 30_000;

export interface DownloadOptions extends Cancel {
  readonly env: Environment;
}

/** Fetches a small file, through the proxy that `env` names. Rejects with `DOWNLOAD_FAILED`. */
export function download(url: string, options: DownloadOptions): Promise<Buffer> {
  return buffer(downloadChunks(url, options));
}

/** A file as it arrives. `onSize` is called first, if the server gives one. */
export async function* downloadChunks(
  url: string,
  { env, signal, onSize }: DownloadOptions & { readonly onSize?: (bytes: number) => void },
): AsyncGenerator<Uint8Array> {
  const { EnvHttpProxyAgent, fetch } = (await import("undici")).default;
  const variable = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? "";
  const target = new URL(url);
  const login = `${unescape(target.username)}:${unescape(target.password)}`;
  const headers = login === ":" ? {} : { authorization: `Basic ${Buffer.from(login).toString("base64")}` };
  target.username = target.password = "";
  let dispatcher: InstanceType<typeof EnvHttpProxyAgent> | undefined;
  try {
    dispatcher = new EnvHttpProxyAgent({
      httpProxy: withScheme(variable("http_proxy")),
      httpsProxy: withScheme(variable("https_proxy")),
      // Go programs, such as kubectl, never send loopback through a proxy.
      noProxy: variable("no_proxy") === "*" ? "*" : `localhost,127.0.0.1,[::1],${variable("no_proxy")}`,
      headersTimeout: SILENCE_LIMIT_MS,
      bodyTimeout: SILENCE_LIMIT_MS,
    });
    const response = await fetch(target, { dispatcher, headers, signal });
    if (!response.ok) throw new Refusal(response);
    const size = Number(response.headers.get("content-length"));
    if (size > 0) onSize?.(size);
    yield* (response.body ?? []) as AsyncIterable<Uint8Array>;
  } catch (error) {
    signal?.throwIfAborted();
    const cause = (error as Error).cause ?? error;
    throw new KindredError("DOWNLOAD_FAILED", `cannot download ${withoutSecrets(url)}: ${messageOf(cause)}`, {
      remedy:
        "Check the URL, and HTTPS_PROXY if you use a proxy. Or download the file yourself, and give its path.",
      ...(cause instanceof Refusal && { cause }),
    });
  } finally {
    await dispatcher?.destroy();
  }
}

class Refusal extends Error {
  readonly status: number;

  constructor({ status, statusText }: { readonly status: number; readonly statusText: string }) {
    super(`the server answered ${status} ${statusText}`);
    this.status = status;
  }
}

/** Whether a download failed because the server has no such file. Buckets say 403 for that. */
export function isAbsent(error: unknown): boolean {
  return error instanceof Error && error.cause instanceof Refusal && [403, 404].includes(error.cause.status);
}

/** A URL without its login and query, which may be secret. */
export function withoutSecrets(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

function withScheme(proxy: string): string {
  return proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`;
}
