import { unescape } from "node:querystring";
import type { Cancel } from "./cancel.ts";
import { KindredError, messageOf } from "./errors.ts";

const SILENCE_LIMIT_MS = 30_000;

/** Fetches a small file, through the proxy that `env` names. Rejects with `DOWNLOAD_FAILED`. */
export async function download(
  url: string,
  { env, signal }: Cancel & { readonly env: Readonly<Record<string, string | undefined>> },
): Promise<Buffer> {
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
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    signal?.throwIfAborted();
    // The query may hold a token.
    const shown = target.origin + target.pathname;
    throw new KindredError(
      "DOWNLOAD_FAILED",
      `cannot download ${shown}: ${messageOf((error as Error).cause ?? error)}`,
      {
        remedy:
          "Check the URL, and HTTPS_PROXY if you use a proxy. Or download the file yourself, and give its path.",
      },
    );
  } finally {
    await dispatcher?.destroy();
  }
}

function withScheme(proxy: string): string {
  return proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`;
}
