import type { Cancel, KubernetesApi } from "@kindred/core";
import { mapConcurrently, poll, within } from "@kindred/core/addon";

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

export async function writeEach<Item>(
  { api, signal }: Connection,
  items: readonly Item[],
  write: (item: Item, connection: Connection) => Promise<unknown>,
): Promise<void> {
  await mapConcurrently(items, (item, each) => write(item, { api, signal: each }), {
    signal,
    limit: CONCURRENT_WRITES,
  });
}

export async function comesTrue(
  condition: () => Promise<boolean>,
  options: Cancel & { readonly limitMs: number },
): Promise<boolean> {
  return (
    (await within(options.limitMs, (signal) => poll(condition, { signal, intervalMs: 200 }), options)) ??
    false
  );
}
