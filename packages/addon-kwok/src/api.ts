import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cancel, ClusterAccess, KubernetesApi } from "@kindred/core";
import PQueue from "p-queue";

/** A cluster's API, for the length of one call. */
export interface Connection extends Cancel {
  readonly api: KubernetesApi;
}

export interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly deletionTimestamp?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

const PAGE_SIZE = "500";
const CONCURRENT_WRITES = 16;

export async function connect(cluster: ClusterAccess, options: Cancel): Promise<Connection> {
  // Each request in flight listens to the signal, and Node.js prints a warning beyond ten.
  const signal = options.signal && AbortSignal.any([options.signal]);
  if (signal) setMaxListeners(0, signal);
  return { api: await cluster.api({ signal }), signal };
}

/** Reads page by page, so that thousands of objects are never in memory at once. */
export async function* list<Item>(
  { api, signal }: Connection,
  path: string,
  query: Readonly<Record<string, string>> = {},
): AsyncGenerator<Item> {
  let next: string | undefined;
  do {
    const parameters = new URLSearchParams({ ...query, limit: PAGE_SIZE, ...(next && { continue: next }) });
    const page = (await api.request({ path: `${path}?${parameters.toString()}` }, { signal })) as {
      items: Item[];
      metadata: { continue?: string };
    };
    yield* page.items;
    next = page.metadata.continue;
  } while (next);
}

/** After a failure it starts no more, and rejects once the rest have ended. */
export async function forEach<Item>(
  items: readonly Item[],
  action: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = new PQueue({ concurrency: CONCURRENT_WRITES });
  try {
    await queue.addAll(items.map((item) => () => action(item)));
  } finally {
    queue.clear();
    await queue.onIdle();
  }
}

/** Resolves with whether the condition came true in time. */
export async function poll(
  condition: () => Promise<boolean>,
  { signal, limitMs }: Cancel & { readonly limitMs: number },
): Promise<boolean> {
  const deadline = Date.now() + limitMs;
  while (!(await condition())) {
    if (Date.now() > deadline) return false;
    await sleep(200, undefined, { signal });
  }
  return true;
}
