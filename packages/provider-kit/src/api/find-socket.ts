import { posix } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { hasCode, KindredError, messageOf, type Cancel } from "@kindred/core/provider";
import type { ErrorTexts } from "../dialect/error-texts.ts";
import { NotAnsweringError } from "../dialect/failures.ts";
import { engineApi, type EngineApi } from "./client.ts";

export interface SocketSearch extends Cancel {
  /** The engine's name, which is also its client's. */
  readonly name: string;
  /** In order of preference. */
  readonly addresses: readonly string[];
  /** Rejects unless the right engine answers. */
  readonly ping: (api: EngineApi, options: Cancel) => Promise<unknown>;
  /** The words in which its failures differ from docker's. */
  readonly errorTexts?: ErrorTexts;
  /** For a `tcp://` address. */
  readonly tls?: ConnectionOptions | undefined;
}

/** The first address at which the engine answers. Otherwise rejects with what was wrong with each. */
export async function findSocket(search: SocketSearch): Promise<EngineApi> {
  const { name, addresses, ping, errorTexts, tls, signal } = search;
  const reasons: string[] = [];
  let installed = false;
  for (const address of new Set(addresses)) {
    try {
      const api = engineApi(address, errorTexts, tls);
      await ping(api, { signal });
      return api;
    } catch (error) {
      signal?.throwIfAborted();
      const { cause } = error as Error;
      const chosen = addresses.length === 1;
      if (!chosen && hasCode(cause, "ENOENT")) continue;
      reasons.push(messageOf(error));
      // Only a failure to connect has a cause. Among the usual places, some are another engine's.
      installed ||= cause !== undefined && (chosen || posix.basename(address).startsWith(name));
    }
  }
  const message = `${name} is not on PATH, and ${reasons.join(", and ") || "it has no socket in the usual places"}`;
  if (installed) throw new NotAnsweringError(message);
  throw new KindredError("ENGINE_UNAVAILABLE", message, { remedy: `Install ${name} and start it.` });
}
