import { hasCode, KindredError, messageOf, type Cancel } from "@kindred/core/provider";
import { engineApi, type EngineApi } from "./client.ts";

export interface SocketSearch extends Cancel {
  /** The engine's name, which is also its client's. */
  readonly name: string;
  /** In order of preference. */
  readonly addresses: readonly string[];
  /** Rejects unless the right engine answers. */
  readonly ping: (api: EngineApi, options: Cancel) => Promise<unknown>;
}

/** The first address at which the engine answers. Otherwise rejects with what was wrong with each. */
export async function findSocket({ name, addresses, ping, signal }: SocketSearch): Promise<EngineApi> {
  const failures: unknown[] = [];
  for (const address of new Set(addresses)) {
    try {
      const api = engineApi(address);
      await ping(api, { signal });
      return api;
    } catch (error) {
      signal?.throwIfAborted();
      failures.push(error);
    }
  }
  const telling = failures.filter(
    (error) => addresses.length === 1 || !hasCode((error as Error).cause, "ENOENT"),
  );
  const reasons = telling.map(messageOf).join(", and ") || "it has no socket in the usual places";
  throw new KindredError("ENGINE_UNAVAILABLE", `${name} is not on PATH, and ${reasons}`, {
    remedy: `Install ${name} and start it.`,
  });
}
