// The cluster that the notes are about, and the questions that they ask of it.
import type { Cancel } from "../../../base/cancel.ts";
import { ignoring } from "../../../base/errors.ts";
import type { ClusterRecord, KubernetesApi } from "../../../contract/cluster.ts";
import type { Members } from "../../../kernel/cluster/members.ts";

const PAGE_SIZE = 500;

export interface Subject {
  readonly api: KubernetesApi;
  readonly members: Members;
  /** Absent if kind made the cluster. */
  readonly record: ClusterRecord | undefined;
}

export interface Named {
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

export async function firstPage<Item>(
  { api }: Subject,
  path: string,
  { signal, fieldSelector }: Cancel & { readonly fieldSelector?: string },
): Promise<Item[]> {
  const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(fieldSelector && { fieldSelector }) });
  const list = await api
    .request({ path: `${path}?${query.toString()}` }, { signal })
    .catch(ignoring("NOT_FOUND"));
  return (list as { items?: Item[] | null } | undefined)?.items ?? [];
}

/** The API's groups, which show what the user has installed. */
export async function apiGroups({ api }: Subject, { signal }: Cancel): Promise<string[]> {
  const { groups } = (await api.request({ path: "/apis" }, { signal })) as { groups: { name: string }[] };
  return groups.map(({ name }) => name);
}

export function hasAddon({ record }: Subject, key: string): boolean {
  return record !== undefined && key in record.config.extensions.addons;
}
